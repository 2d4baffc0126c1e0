"""What a world is: settings, and pure functions of a state made of lane values."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from critterlab.errors import LaneError, suggestion
from critterlab.kernel import Lanes, Seed, where
from critterlab.settings import Settings
from critterlab.worlds.shapes import Point, Shape, View

MAX_STEPS = 1_000_000
LASTED = "lasted"  # the ending of an episode that used all of its steps
BROKEN = "broken"  # the ending of an episode in which a sense or an action was not finite
_KEYS = "asdfghjklqwertyuiop"

State = TypeVar("State")
Measures = Mapping[str, NDArray[np.float64]]


@dataclass(frozen=True)
class Live:
    """Marks a float or bool setting that changes with no compile: `Annotated[float, Live(0, 9)]`.

    Inside a step it is a lane value. On a page it is a switch, or a slider over this range.
    """

    low: float = 0.0
    high: float = 1.0


class Action(dict[str, Lanes]):
    """The brain's outputs, each from -1 to 1, as `action.name` or `action["name"]`."""

    def __missing__(self, name: str) -> Lanes:
        raise LaneError(f"The world has no action '{name}'. {suggestion(name, self)}")

    def __getattr__(self, name: str) -> Lanes:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]


class World(Settings, Generic[State]):
    """A pure function of its settings, a seed and actions. The fields are its settings."""

    fps: ClassVar[float] = 60
    background: ClassVar[str] = "#eef4f7"
    includes: ClassVar[Mapping[str, tuple[str, type[Settings]]]] = {}
    """Settings that may name another file: the folder of the shipped ones, and its schema."""
    experiment: ClassVar[Mapping[str, Any]] = {}
    """What an experiment file would say, for when a user's .py file is itself the target."""

    steps: int = Field(600, ge=1, le=MAX_STEPS)
    """The most steps in one episode."""

    @abstractmethod
    def reset(self, seed: Seed) -> State:
        """The first state of a course. All randomness comes from `seed`."""

    @abstractmethod
    def step(self, state: State, action: Action) -> State:
        """The next state, of the same shape."""

    @abstractmethod
    def draw(self, state: State) -> list[Shape]:
        """The picture, back to front."""

    def view(self, state: State) -> View:
        """The part of the world that the picture shows."""
        return View(left=0, top=10, right=16, bottom=0)

    def variables(self, state: State) -> dict[str, Lanes]:
        """The ground truth, by name: what is recorded, and what probes look for."""
        return {}

    @classmethod
    def live_settings(cls) -> dict[str, Live]:
        marks = (
            (name, mark) for name, field in cls.model_fields.items() for mark in field.metadata
        )
        return {name: mark for name, mark in marks if isinstance(mark, Live)}


class Controlled(World[State]):
    """A world in which a brain acts."""

    successes: ClassVar[tuple[str, ...]] = (LASTED,)
    """The endings that count as completing a course."""
    headline: ClassVar[tuple[str, str]] = ("steps", "steps")
    """The measure that says how well a brain did, whatever the scoring rule, and its unit."""

    @abstractmethod
    def actions(self) -> tuple[str, ...]:
        """The names of the brain's outputs."""

    @abstractmethod
    def sense(self, state: State) -> dict[str, Lanes]:
        """The brain's inputs, each scaled to about -1..1."""

    def ended(self, state: State) -> dict[str, Lanes]:
        """The ways to end early, by name. If several hold at once, the first counts."""
        return {}

    def measures(self, state: State) -> dict[str, Lanes]:
        """What to report of an episode, read from its last state."""
        return {}

    def score(self, measures: Measures) -> NDArray[np.float64]:
        """Plain NumPy over the measures, `steps`, `completed`, and 0 or 1 for each ending."""
        return measures[self.headline[0]]

    def for_brains(self) -> "Controlled[Any]":
        """The world that a brain is run in: this one, unless it senses through a wrapper."""
        return self

    def remarks(self, measures: Measures) -> list[str]:
        """Sentences on anything odd in one brain's episodes, which `evaluate` prints."""
        return []

    def sense_spots(self, state: State) -> dict[str, Point]:
        """Where the brain view puts a sense's neuron: within 1 of the creature, with y down."""
        return {}

    def keys(self) -> dict[str, str]:
        """A person's controls, each with its key, such as "Space", "ArrowUp" or "a"."""
        return dict(zip(self.actions(), _KEYS, strict=False))

    def steer(self, state: State, held: dict[str, Lanes]) -> dict[str, Lanes]:
        """The actions that follow from which of a person's controls are held."""
        return {name: where(held.get(name, False), 1.0, -1.0) for name in self.actions()}


AnyWorld = World[Any]
AnyControlled = Controlled[Any]
