"""A world's frames as tokens: one for each visible field, then the status, then each action."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from critterlab.runs.files import Arrays
from critterlab.worlds.playing import Episodes
from critterlab.worlds.sight import Sight

STATUS = "status"
UNGRADED = -100  # a target that the loss skips


@dataclass(frozen=True)
class Slot:
    """A place in a frame. It owns the tokens from `first`, one for each of its `size` values."""

    name: str
    first: int
    size: int
    random: bool = False
    step: float = 1.0  # from one value to the next, in the world's units

    @property
    def span(self) -> float:
        return self.step * self.size


class Tokeniser:
    def __init__(self, sight: Sight) -> None:
        self.slots: list[Slot] = []
        self.fields = [
            self._add(name, it.bins, it.random, it.width) for name, it in sight.fields.items()
        ]
        self.status = self._add(STATUS, len(sight.statuses))
        self.actions = [self._add(name, sight.levels) for name in sight.actions]
        self.dreamed = [*self.fields, self.status]

    def __len__(self) -> int:
        return sum(slot.size for slot in self.slots)

    def _add(self, name: str, size: int, random: bool = False, step: float = 1.0) -> Slot:
        self.slots.append(Slot(name, len(self), size, random, step))
        return self.slots[-1]


def rows(episodes: Episodes, skipped: NDArray[np.intp] | int = 0) -> Arrays:
    """A row for each step, episode after episode, without each one's first `skipped` steps.

    A slot's value is its token less its first. `ages` counts the rows before, in that episode.
    """
    which, step = np.nonzero(episodes.lived)
    ages = step - np.broadcast_to(skipped, len(episodes))[which]
    which, step, ages = which[ages >= 0], step[ages >= 0], ages[ages >= 0]
    following = episodes.frames[which, step + 1]
    status = np.where(step + 1 == episodes.steps[which], episodes.endings[which], 0)
    columns = {
        "frames": episodes.frames[which, step],
        "levels": episodes.levels[which, step],
        "ages": ages,
        "following": following,
        "targets": np.c_[following, status],
    }
    return {name: column.astype(np.int64) for name, column in columns.items()}
