"""An arena scores brains on courses. It is all that evolution sees of a world."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from critterlab.worlds import readouts
from critterlab.worlds.brain import Sizes, Weights, weight_count
from critterlab.worlds.courses import Courses
from critterlab.worlds.simulation import Simulation
from critterlab.worlds.world import BROKEN, AnyControlled, Measures

_WORDS_AT_ONCE = 2**22  # so that memory stays flat, and Ctrl-C is heard, in a huge evaluation


class Arena(Protocol):
    @property
    def sizes(self) -> Sizes:
        """The shape of the brains that it runs."""

    @property
    def headline(self) -> tuple[str, str]:
        """The measure that says how well a brain did, and its unit."""

    def run(self, brains: Weights, courses: Courses) -> Measures:
        """Arrays of (brains, courses): at least `score`, `steps`, `completed` and `broken`.

        The score of a broken episode is NaN.
        """


class KernelArena:
    """A world on the kernel, with one lane for each pair of a brain and a course."""

    def __init__(self, world: AnyControlled, hidden: Sizes, threads: int = 1) -> None:
        self.world, self.headline = world, world.headline
        self.simulation = Simulation(world, threads=threads)
        self.sizes = self.simulation.brain_sizes(hidden)

    def run(self, brains: Weights, courses: Courses) -> Measures:
        if brains.shape[1:] != (weight_count(self.sizes),):
            raise ValueError(f"brains of shape {brains.shape} do not fit {self.sizes}")
        lanes = max(1, _WORDS_AT_ONCE // len(self.simulation.programs.layout))
        wide = min(len(courses), lanes)
        tall = lanes // wide
        blocks = np.block([
            [
                self._play(brains[row : row + tall], courses[column : column + wide])
                for column in range(0, len(courses), wide)
            ]
            for row in range(0, len(brains), tall)
        ])  # fmt: skip
        ending, steps, *own = blocks
        ending[~np.isfinite(brains).all(axis=1)] = self.simulation.programs.endings.index(BROKEN)
        measures = dict(zip(self.simulation.names(readouts.measures), own, strict=True))
        for index, name in enumerate(self.simulation.programs.endings[1:], start=1):
            measures[name] = (ending == index).astype(np.float64)
        return scored(self.world, {**measures, "steps": steps})

    def _play(self, brains: Weights, courses: Courses) -> NDArray[np.float64]:
        """(ending, steps and each measure; brains; courses)"""
        episodes = np.tile(self.simulation.begin(courses), (len(brains), 1))
        self.simulation.pilot(episodes, self.sizes, brains)(self.world.steps)
        measures = self.simulation.reader(readouts.measures, episodes)()
        columns = np.concatenate([episodes[:, :2].T, measures.T], dtype=np.float64)
        return columns.reshape(-1, len(brains), len(courses))


def scored(world: AnyControlled, measures: dict[str, NDArray[np.float64]]) -> Measures:
    """With `score` and `completed`, from measures that hold `steps` and 0 or 1 for each ending."""
    measures["completed"] = np.sum([measures[name] for name in world.successes], axis=0)
    with np.errstate(all="ignore"):
        score = world.score(measures)
    broken = (measures[BROKEN] > 0) | ~np.isfinite(score)
    measures[BROKEN] = broken.astype(np.float64)
    measures["completed"][broken] = 0
    return {"score": np.where(broken, np.nan, score), **measures}
