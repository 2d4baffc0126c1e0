"""What the tools need of a family of models. They know nothing else of it, or of its world."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from critterlab.errors import CritterlabError
from critterlab.settings import Table
from critterlab.worlds.courses import Split

if TYPE_CHECKING:
    from critterlab.probing.reading import Reading

Values = Mapping[str, Tensor]  # (rows, numbers), by the name of a variable or of a site


@dataclass(frozen=True)
class Sample:
    """Whole episodes of one split. A row is one token: a frame, or a bird at one moment."""

    episodes: Tensor  # the course that each row is from
    variables: Values
    inputs: Tensor  # (rows, numbers): what the model was shown, for a probe with no model
    like_trials: Tensor  # the rows from which a way to steer is learned
    activations: Callable[[Any, Sequence[str]], Iterator[Values]]
    """(a model, sites) -> their activations, some rows at a time."""

    def __post_init__(self) -> None:
        for name, values in self.variables.items():
            if not values.isfinite().all():
                raise CritterlabError(f"The world's variable '{name}' is not always a number.")


class Trial(ABC):
    """One model at some moments, where it and the simulator can be given the same change.

    What follows a moment is (rows, steps, numbers), as a difference from what would have.
    """

    episodes: Tensor
    variables: Values
    activations: Values
    settable: Sequence[str]
    """The variables that the simulator can change."""

    @abstractmethod
    def outcome(self, site: str, shift: Tensor) -> Tensor:
        """The model's answer to (rows, width) added at a site."""

    @abstractmethod
    def answer(self, values: Values) -> Tensor:
        """The simulator's answer to these variables being set. NaN where it has none."""


class Subject(ABC):
    """`sites` says where each variable is steered."""

    @abstractmethod
    def sample(self, split: Split, offset: int = 0) -> Sample: ...

    @abstractmethod
    def trial(self, model: Any, split: Split, number: int = 0) -> Trial:
        """Each `number` has episodes of its own."""

    def own_interventions(
        self, trial: Any, reading: Reading, sites: Mapping[str, str]
    ) -> list[Table]:
        """Those that only this family has."""
        return []

    def findings(self, reading: Reading) -> Table:
        """More keys for the result."""
        return {}

    def snapshot(self, reading: Reading, sites: Mapping[str, str]) -> Table:
        """What a page shows of each checkpoint. Here, `sites` are where variables are read."""
        return {}

    def exhibit(self, reading: Reading, sites: Mapping[str, str]) -> Table:
        """What a page needs in order to probe or steer the live model, and `calls` to check it."""
        return {}


def call(inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Table:
    """Arrays for a model's ONNX step, and what a browser should get back from it."""
    return {
        side: {name: torch.as_tensor(each).flatten().tolist() for name, each in arrays.items()}
        for side, arrays in (("inputs", inputs), ("outputs", outputs))
    }
