"""The real game on a dream's terms: a brain senses the last two visible frames, and no more."""

from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from critterlab.kernel import Lanes, Seed, choose, copied
from critterlab.worlds.dreamable import AnyDreamable
from critterlab.worlds.shapes import Shape, View
from critterlab.worlds.sight import Sight
from critterlab.worlds.world import Action, Controlled, Measures

_SCATTERING = 2**32 - 1  # a stream of the course that no world counts up to
_OF_THE_CLASS = ("fps", "background", "successes", "headline")


class State(NamedTuple):
    game: Any
    before: list[Lanes]  # the bins of the frame before


class Watched(Controlled[State]):
    game: ClassVar[AnyDreamable]
    scattered: float = 0.0

    @cached_property
    def sight(self) -> Sight:
        return Sight(self.game)

    def bins(self, state: State) -> dict[str, Lanes]:
        return {name: field.bin for name, field in self.game.visible(state.game).items()}

    def reset(self, seed: Seed) -> State:
        luck, game = seed.at(_SCATTERING), self.game.reset(seed)
        if self.scattered:
            unusual = luck.uniform() < self.scattered
            game = choose(unusual, self.game.scatter(copied(game), luck), game)
        return State(game, list(self.bins(State(game, [])).values()))

    def actions(self) -> tuple[str, ...]:
        return self.game.actions()

    def sense(self, state: State) -> dict[str, Lanes]:
        return self.sight.senses(list(self.bins(state).values()), state.before)

    def step(self, state: State, action: Action) -> State:
        sight, before = self.sight, list(self.bins(state).values())
        levelled = Action({name: sight.action(sight.level(each)) for name, each in action.items()})
        return State(self.game.step(state.game, levelled), before)

    def ended(self, state: State) -> dict[str, Lanes]:
        return self.game.ended(state.game)

    def measures(self, state: State) -> dict[str, Lanes]:
        return self.game.measures(state.game)

    def score(self, measures: Measures) -> NDArray[np.float64]:
        return self.game.score(measures)

    def keys(self) -> dict[str, str]:
        return self.game.keys()

    def steer(self, state: State, held: dict[str, Lanes]) -> dict[str, Lanes]:
        return self.game.steer(state.game, held)

    def variables(self, state: State) -> dict[str, Lanes]:
        return self.game.variables(state.game)

    def view(self, state: State) -> View:
        return self.game.view(state.game)

    def draw(self, state: State) -> list[Shape]:
        return self.game.draw(state.game)


_classes: dict[tuple[type, str], type[Watched]] = {}


def watched(game: AnyDreamable, scattered: float = 0.0) -> Watched:
    """Each game gets a class of its own, since compiled code is kept by class."""
    if (key := (type(game), game.model_dump_json())) not in _classes:
        shared = {name: getattr(game, name) for name in _OF_THE_CLASS}
        members = {"__module__": __name__, "game": game, **shared}
        _classes[key] = type(type(game).__name__, (Watched,), members)
    return _classes[key](steps=game.steps, scattered=scattered)
