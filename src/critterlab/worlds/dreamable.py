"""What a world adds so that a transformer can learn to be it."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from critterlab.errors import CritterlabError
from critterlab.kernel import Lanes, Number, Seed, clip, floor, real
from critterlab.worlds.shapes import Shape
from critterlab.worlds.world import Controlled, State

MAX_BINS = 1024

Frame = Mapping[str, Lanes]  # each visible field, at the middle of its bin


@dataclass(frozen=True)
class Visible:
    """One number that a dream sees, as one of `bins` equal bins from `low` to `high`."""

    value: Number
    low: float
    high: float
    bins: int = 64
    random: bool = False
    """The world sometimes draws it by chance, so a dream samples it."""

    def __post_init__(self) -> None:
        if not (self.low < self.high and 2 <= self.bins <= MAX_BINS):
            raise CritterlabError(
                f"A visible field runs from {self.low} to {self.high} in {self.bins} bins, but "
                f"must run from low to high, in 2 to {MAX_BINS:,} bins."
            )

    @property
    def width(self) -> float:
        return (self.high - self.low) / self.bins

    @property
    def bin(self) -> Lanes:
        """What is out of range falls in the nearest bin."""
        return clip(floor((real(self.value) - self.low) / self.width), 0.0, self.bins - 1.0)

    def middle(self, bin: Any) -> Any:
        return (bin + 0.5) * self.width + self.low


class Dreamable(Controlled[State]):
    """Only `visible` is needed. Each of the other methods makes a dream or its audit better."""

    action_levels: ClassVar[int] = 2
    """A dream knows each action at this many values from -1 to 1. At 2, it is a button."""

    @abstractmethod
    def visible(self, state: State) -> dict[str, Visible]:
        """All that a dream is shown of a state. A frame is dreamed in this order."""

    def draw_visible(self, frame: Frame) -> list[Shape] | None:
        """The picture of a dreamed frame. Without it, each field is drawn as a gauge."""
        return None

    def bot(self, state: State) -> dict[str, Number] | None:
        """A fair player's actions, by name. Without it, the data is all random play."""
        return None

    def collides(self, frame: Frame) -> Lanes | None:
        """Whether the episode should end here. The audit of deaths and the remedies need it."""
        return None

    def scatter(self, state: State, seed: Seed) -> State:
        """A first state moved somewhere unusual, so that the data covers more of the world."""
        return state


AnyDreamable = Dreamable[Any]
