"""The least that a user writes for a world to be dreamed: no bot, no geometry and no picture."""

from typing import ClassVar

from critterlab.kernel import clip
from critterlab.worlds.dreamable import Dreamable, Visible
from critterlab.worlds.shapes import Circle


class Tightrope(Dreamable):
    action_levels: ClassVar[int] = 3
    steps: int = 30
    starts: list[int] = [-3, 3]  # noqa: RUF012 - a setting that cannot be hashed

    def reset(self, seed):
        return seed.integer(*self.starts)

    def actions(self):
        return ("lean",)

    def step(self, state, action):
        return clip(state + action.lean, -8, 8)

    def ended(self, state):
        return {"fell": abs(state) > 5}

    def visible(self, state):
        return {"x": Visible(state, -8.5, 8.5, bins=17)}

    def draw(self, state):
        return [Circle((8 + state, 5), 0.5)]
