"""What a world adds so that a transformer can learn to be it."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from critterlab.errors import CritterlabError
from critterlab.kernel import Lanes, Number, Seed, clip, floor, real
from critterlab.settings import Settings
from critterlab.worlds.clips import Clips
from critterlab.worlds.courses import Courses
from critterlab.worlds.shapes import Shape
from critterlab.worlds.world import AnyControlled, Controlled, State

MAX_BINS = 1024
_ROUNDING = 1 / 256  # of a bin: 268 px is in one bin, even if float32 sums make it 267.9999

Share = Annotated[float, Field(ge=0, le=1)]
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
        place = (real(self.value) - self.low) / self.width + _ROUNDING
        return clip(floor(place), 0.0, self.bins - 1.0)

    def middle(self, bin: Any) -> Any:
        return (bin + 0.5) * self.width + self.low

    def scaled(self, bin: Lanes) -> Lanes:
        """From -1 to 1."""
        return bin * (2 / (self.bins - 1)) - 1.0


class Blend(Settings):
    """Who plays the episodes that a dream learns from. What the bots leave is random play."""

    bot: Share = 0.55
    """Played by the world's bot."""
    noisy: Share = 0.2
    """Played by the bot, with slips."""
    slips: Share = 0.02
    """The share of a noisy bot's actions that are changed."""
    presses: tuple[Share, Share] = (0.1, 0.9)
    """Each random player presses a button in a share of the frames from this range."""
    scattered: Share = 0.15
    """The share of all episodes that start somewhere unusual."""

    @model_validator(mode="after")
    def _leave_a_share(self) -> Self:
        if self.bot + self.noisy > 1 + 1e-9:
            raise ValueError(f"gives the bots {self.bot + self.noisy:g} of the episodes, above 1.")
        return self


class Dreamable(Controlled[State]):
    """Only `visible` is needed. Each of the other methods makes a dream or its audit better."""

    action_levels: ClassVar[int] = 2
    """A dream knows each action at this many values from -1 to 1. At 2, it is a button."""
    taps: ClassVar[bool] = False
    """In a dream on a page, a key counts once for each press, however long it is held."""

    blend: Blend = Blend()
    """Shares of a dream's data: bot, noisy and scattered. Also the slips and presses in it."""
    senses: Literal["own", "frames"] = "own"
    """What a brain gets: the world's own senses, or the last two visible frames, as in a dream."""

    @abstractmethod
    def visible(self, state: State) -> dict[str, Visible]:
        """All that a dream is shown of a state. A frame is dreamed in this order."""

    def sense(self, state: State) -> dict[str, Lanes]:
        """Unless a world has better senses, a brain gets the visible fields."""
        return {name: field.scaled(field.bin) for name, field in self.visible(state).items()}

    def draw_visible(self, frame: Frame) -> list[Shape] | None:
        """The picture of a dreamed frame. Without it, each field is drawn as a gauge."""
        return None

    def bot(self, frame: Frame, before: Frame) -> dict[str, Number] | None:
        """A fair player's actions, by name. Without it, the data is all random play."""
        return None

    def collides(self, frame: Frame) -> Lanes | None:
        """Whether this frame is a death. The audit of deaths and the remedies need it."""
        return None

    def scatter(self, state: State, seed: Seed) -> State:
        """A first state moved somewhere unusual, so that the data covers more of the world."""
        return state

    def for_brains(self) -> AnyControlled:
        from critterlab.worlds.watched import watched

        return watched(self) if self.senses == "frames" else self

    def record(self, courses: Courses, ticks: int, threads: int = 1) -> Clips:
        """What `simulate` writes: the same blend of players that a dream learns from."""
        from critterlab.worlds.recording import recorded_clips

        return recorded_clips(self, courses, min(ticks, self.steps))


AnyDreamable = Dreamable[Any]
