"""Named places inside a model, and the value that reads or changes them during one call."""

from collections.abc import Callable, Collection, Iterable, Mapping

from torch import Tensor

from critterlab.errors import CritterlabError

Edit = Callable[[Tensor], Tensor]


class Sites:
    """Passed to a model's call, which hands it each activation: `x = sites("name", x)`.

    Patching, steering and erasing are all `edits`. What is recorded is the edited activation.
    Nothing is attached to the model, so the next call is untouched.
    """

    def __init__(self, record: Iterable[str] = (), edits: Mapping[str, Edit] | None = None) -> None:
        self.record, self.edits = tuple(record), dict(edits or {})
        self.recorded: dict[str, Tensor] = {}

    def __call__(self, name: str, activation: Tensor) -> Tensor:
        if name in self.edits:
            activation = self.edits[name](activation)
        if name in self.record:
            self.recorded[name] = activation
        return activation

    def among(self, known: Collection[str]) -> "Sites":
        """Itself, once its names are known to be a model's: a misspelt edit must not be dropped."""
        for name in (*self.record, *self.edits):
            if name not in known:
                raise CritterlabError(
                    f"The model has no site '{name}'. Choose from: {', '.join(known)}."
                )
        return self


UNTOUCHED = Sites()
