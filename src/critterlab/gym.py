"""Our worlds as Gymnasium environments. Importing this module registers them.

    import critterlab.gym
    gymnasium.make("critterlab/Frog-v0", roughness=0.2)
    gymnasium.make_vec("critterlab/World-v0", 256, target="lander.py")

`reset(seed=n)` plays course n. With no seed, and on an automatic reset, a training course is drawn.
"""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from critterlab.errors import CritterlabError
from critterlab.lab.experiment import Experiment
from critterlab.lab.targets import Overrides, Target
from critterlab.worlds.courses import Split
from critterlab.worlds.gym.episodes import Episodes, Mask

TARGETS = {"Arcade": "arcade", "Flappy": "flappy", "Frog": "frog", "World": None}
_THE_ONE = np.array([True])


class WorldEnv(gymnasium.Env[Any, Any]):
    """Other keywords are the world's settings."""

    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(self, target: Target, render_mode: str | None = None, **settings: Any) -> None:
        self._episodes = episodes = _episodes(target, settings, 1, render_mode)
        self.metadata = {**self.metadata, "render_fps": episodes.world.fps}
        self.observation_space = episodes.observation_space
        self.action_space, self.render_mode = episodes.action_space, render_mode

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        course = _course(seed, self.np_random)
        self._episodes.begin(_THE_ONE, np.array([course], np.uint32))
        return self._episodes.observe()[0], {"course": course}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        reward, terminated, truncated = (each[0] for each in self._episodes.step(action))
        return self._episodes.observe()[0], float(reward), bool(terminated), bool(truncated), {}

    def render(self) -> Any:
        return self._episodes.pictures()[0] if self.render_mode else None


class WorldVectorEnv(VectorEnv[Any, Any, Any]):
    """All episodes in one kernel. It behaves as a SyncVectorEnv of WorldEnv would."""

    metadata = {**WorldEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self, target: Target, num_envs: int = 1, render_mode: str | None = None, **settings: Any
    ) -> None:
        self._episodes = episodes = _episodes(target, settings, num_envs, render_mode)
        self.metadata = {**self.metadata, "render_fps": episodes.world.fps}
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space = episodes.observation_space
        self.single_action_space = episodes.action_space
        self.observation_space = batch_space(episodes.observation_space, num_envs)
        self.action_space = batch_space(episodes.action_space, num_envs)
        self._randoms = [seeding.np_random()[0] for _ in range(num_envs)]

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """One seed gives the courses `seed`, `seed` + 1 and so on."""
        seeds = [None] * self.num_envs if seed is None else seed
        if isinstance(seeds, int):
            super().reset(seed=seeds)
            seeds = range(seeds, seeds + self.num_envs)
        lanes = (options or {}).get("reset_mask", np.full(self.num_envs, True))
        return self._begin(lanes, seeds)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        over = self._episodes.over
        rewards, terminations, truncations = self._episodes.step(actions)
        observations, info = self._begin(over, [None] * self.num_envs)
        return observations, rewards, terminations & ~over, truncations & ~over, info

    def render(self) -> Any:
        return tuple(self._episodes.pictures()) if self.render_mode else None

    def _begin(self, lanes: Mask, seeds: Sequence[int | None]) -> tuple[Any, dict[str, Any]]:
        if not lanes.any():
            return self._episodes.observe(), {}
        courses = np.zeros(self.num_envs, np.int64)
        for lane in np.flatnonzero(lanes).tolist():
            if seeds[lane] is not None:
                self._randoms[lane] = seeding.np_random(seeds[lane])[0]
            courses[lane] = _course(seeds[lane], self._randoms[lane])
        self._episodes.begin(lanes, courses[lanes].astype(np.uint32))
        return self._episodes.observe(), {"course": courses, "_course": lanes}


def _episodes(target: Target, settings: Overrides, count: int, render_mode: str | None) -> Episodes:
    if render_mode not in (None, "rgb_array"):
        raise CritterlabError(f"render_mode is '{render_mode}', but must be rgb_array or None.")
    if target is None:
        raise CritterlabError('critterlab/World-v0 needs a target, as in target="lander.py".')
    return Episodes(Experiment.load(target).changed(settings).controlled_world, count)


def _course(seed: int | None, random: np.random.Generator) -> int:
    return int(Split.TRAINING.sample(1, random)[0]) if seed is None else seed % 2**32


for _name, _target in TARGETS.items():
    gymnasium.register(
        f"critterlab/{_name}-v0",
        f"{__name__}:WorldEnv",
        vector_entry_point=f"{__name__}:WorldVectorEnv",
        kwargs={"target": _target},
    )
