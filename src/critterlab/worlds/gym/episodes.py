"""Our episodes on Gymnasium's terms: observations, rewards, and two ways to end."""

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from critterlab.errors import CritterlabError
from critterlab.worlds import readouts
from critterlab.worlds.arena import scored
from critterlab.worlds.courses import Courses
from critterlab.worlds.painter import paint
from critterlab.worlds.scene import Scene
from critterlab.worlds.simulation import Floats, Simulation
from critterlab.worlds.world import BROKEN, LASTED, AnyControlled

Mask = NDArray[np.bool_]
_LARGEST = float(np.finfo(np.float32).max)
_PICTURE_WIDTH = 480


class Episodes:
    """A reward is the change in the world's score, so an episode's rewards add up to its score."""

    def __init__(self, world: AnyControlled, count: int) -> None:
        self.world, self._simulation = world, Simulation(world)
        senses, actions = self._simulation.brain_sizes(())
        self.observation_space = spaces.Box(-_LARGEST, _LARGEST, (senses,), np.float32)
        self.action_space = spaces.Box(-1.0, 1.0, (actions,), np.float32)
        self._rows = self._simulation.begin(np.zeros(count, np.uint32))
        self._actions = np.zeros((count, actions), np.float32)
        self._advance = self._simulation.controls(self._rows, self._actions)
        self._senses = self._simulation.reader(readouts.senses, self._rows)
        self._measures = self._simulation.reader(readouts.measures, self._rows)
        self._paid = np.zeros(count)

    @property
    def over(self) -> Mask:
        return self._rows[:, 0].astype(bool)

    def begin(self, lanes: Mask, courses: Courses) -> None:
        self._rows[lanes], self._paid[lanes] = self._simulation.begin(courses), 0

    def observe(self) -> Floats:
        return self._senses().copy()

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float64], Mask, Mask]:
        """Rewards, terminations and truncations. An episode that is over stands still."""
        if np.size(actions) != self._actions.size:
            raise CritterlabError(
                f"The actions have the shape {np.shape(actions)}, but each must be "
                f"{self.action_space.shape}: {', '.join(self.world.actions())}."
            )
        self._actions[:] = np.reshape(actions, self._actions.shape)
        self._advance(1)
        measures = scored(self.world, self._measured())
        earned = np.where(measures[BROKEN] > 0, self._paid, measures["score"])
        rewards, self._paid = earned - self._paid, earned
        lasted = measures[LASTED] > 0
        return rewards, self.over & ~lasted, lasted

    def pictures(self) -> list[NDArray[np.uint8]]:
        scene = Scene.of(self._simulation.programs)
        frames = self._simulation.reader(readouts.picture, self._rows)()
        return [np.array(paint(scene, frame, _PICTURE_WIDTH)) for frame in frames]

    def _measured(self) -> dict[str, NDArray[np.float64]]:
        endings = self._simulation.programs.endings
        names = (*self._simulation.names(readouts.measures), *endings[1:], "steps")
        ways = self._rows[:, :1] == np.arange(1, len(endings))
        columns = np.hstack([self._measures(), ways, self._rows[:, 1:2]], dtype=np.float64)
        return dict(zip(names, columns.T, strict=True))
