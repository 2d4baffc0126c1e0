"""Brains in a Gymnasium environment. The kernel thinks for all; Python steps each episode.

Each episode has a new environment, seeded with its course, so none depends on another.
"""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, partial
from typing import Any

import numpy as np
from gymnasium import Env, spaces
from numpy.typing import NDArray

from critterlab.kernel import FLOAT, Access, Memory, NativeKernel, Program
from critterlab.worlds.brain import Brain, Sizes, Weights, think, weight_count
from critterlab.worlds.courses import Courses, Split
from critterlab.worlds.gym.environment import Environment, step_limit
from critterlab.worlds.gym.spaces import actions_of, measured, require_drivable
from critterlab.worlds.simulation import Floats
from critterlab.worlds.world import BROKEN, LASTED, Measures

_AT_ONCE = 64  # environments
_SURVEY = 2000  # steps of random play, from which observations are scaled
_SHRINK = 1 / 64
_MEASURES = ("reward", "steps", "terminated", BROKEN)

Witness = Callable[[Env[Any, Any], Floats, Floats, float], None]
"""Before each step and after the last: (the environment, observation, outputs, reward so far)"""


class GymArena:
    headline = ("reward", "reward")

    def __init__(self, environment: Environment, hidden: Sizes) -> None:
        self.environment = environment
        with environment.make() as made:
            self._observations, self._actions = made.observation_space, made.action_space
            self.metadata, self._limit = made.metadata, step_limit(made)
            spec = made.spec
        self.threshold = spec.reward_threshold if spec else None
        require_drivable(environment.id, self._observations, self._actions)
        self.sizes = (spaces.flatdim(self._observations), *hidden, spaces.flatdim(self._actions))
        self._centre, self._spread = _survey(environment.model_dump_json(exclude={"steps"}))
        self.fingerprint = repr((spec, self._centre.tolist(), self._spread.tolist()))
        """Two processes that agree on this mean the same environment by its name."""

    def run(self, brains: Weights, courses: Courses) -> Measures:
        pairs = np.indices((len(brains), len(courses))).reshape(2, -1)
        blocks = np.array_split(pairs, -(-pairs.shape[1] // _AT_ONCE), axis=1)
        played = np.hstack([self._play(brains[rows], courses[columns]) for rows, columns in blocks])
        measures = dict(zip(_MEASURES, played.reshape(-1, len(brains), len(courses)), strict=True))
        reward, sound = measures["reward"], measures[BROKEN] == 0
        lasted = sound & (measures["terminated"] == 0)
        completed = lasted if self.threshold is None else sound & (reward >= self.threshold)
        return {
            "score": np.where(sound, reward, np.nan),
            **measures,
            LASTED: lasted.astype(np.float64),
            "completed": completed.astype(np.float64),
        }

    def watch(self, brain: Brain, course: int, witness: Witness, **options: Any) -> None:
        self._play(brain.weights[None], np.array([course], np.uint32), witness, **options)

    def unscaled(self, brain: Brain) -> Brain:
        """The same brain, but for rounding, taking observations as the environment gives them."""
        weights = self._unsaturated(brain.weights)
        first = weights[: (self.sizes[0] + 1) * brain.sizes[1]].reshape(brain.sizes[1], -1)
        first[:, :-1] /= self._spread
        first[:, -1] -= first[:, :-1] @ self._centre
        return Brain(brain.sizes, weights)

    def _unsaturated(self, brains: Weights) -> Weights:
        """A choice goes to the largest sum. Where tanh is flat, rounding would make it instead."""
        shrunk = brains.copy()
        if isinstance(self._actions, spaces.Discrete):
            shrunk[..., weight_count(self.sizes[:-1]) :] *= _SHRINK
        return shrunk

    def _play(
        self, brains: Weights, courses: Courses, witness: Witness | None = None, **options: Any
    ) -> NDArray[np.float64]:
        """One episode for each row, all in step: (each of _MEASURES, episodes)."""
        count, flat = len(courses), _flattener(self._observations)
        seen = np.zeros((count, self.sizes[0]), np.float32)
        senses, outputs = seen.copy(), np.zeros((count, self.sizes[-1]), np.float32)
        decide = _thinker(self.sizes).bind(outputs, senses, self._unsaturated(brains))
        rewards, steps, terminated = [0.0] * count, [0] * count, [False] * count
        broken, live = ~np.isfinite(brains.sum(axis=1)), list(range(count))
        with ExitStack() as stack:
            games = [stack.enter_context(self.environment.make(**options)) for _ in live]
            seen[:] = [flat(games[lane].reset(seed=int(courses[lane]))[0]) for lane in live]
            for step in range(1, self._limit + 1):
                with np.errstate(all="ignore"):
                    np.divide(seen - self._centre, self._spread, out=senses)
                decide(1)
                if not np.isfinite(senses.sum() + outputs.sum()):
                    broken[live] |= ~np.isfinite(senses.sum(axis=1) + outputs.sum(axis=1))[live]
                    live = [lane for lane in live if not broken[lane]]
                if witness:
                    witness(games[0], seen[0], outputs[0], rewards[0])
                going = []
                for lane, action in zip(
                    live, actions_of(self._actions, outputs[live]), strict=True
                ):
                    observation, reward, terminated[lane], truncated, _ = games[lane].step(action)
                    seen[lane], steps[lane] = flat(observation), step
                    rewards[lane] += float(reward)
                    if not (terminated[lane] or truncated):
                        going.append(lane)
                if not (live := going):
                    break
            if witness:
                witness(games[0], seen[0], np.full_like(outputs[0], np.nan), rewards[0])
        return np.array([rewards, steps, terminated, broken | ~np.isfinite(rewards)], np.float64)


@cache
def _thinker(sizes: Sizes) -> NativeKernel:
    def body(outputs: Memory, senses: Memory, weights: Memory) -> None:
        outputs.write(0, think(sizes, weights, senses.window(0, [FLOAT] * sizes[0]))[-1])

    return NativeKernel(Program(body, (Access.UPDATE, Access.READ, Access.READ)))


def _flattener(space: spaces.Space[Any]) -> Callable[[Any], Any]:
    return np.asarray if isinstance(space, spaces.Box) else partial(spaces.flatten, space)


@cache
def _survey(environment: str) -> tuple[Floats, Floats]:
    """The mean and the deviation of each quantity in random play. Bounds are too often infinite."""
    courses, seen = iter(Split.TRAINING.courses(_SURVEY).tolist()), []
    with Environment.model_validate_json(environment).make() as game:
        flat, over = _flattener(game.observation_space), True
        game.action_space.seed(0)
        for _ in range(_SURVEY):
            if over:
                observation, over = game.reset(seed=next(courses))[0], False
            else:
                observation, _, terminated, truncated, _ = game.step(game.action_space.sample())
                over = terminated or truncated
            seen.append(np.array(flat(observation), np.float64))
        samples = np.ma.masked_invalid(seen)
        centre, spread = samples.mean(axis=0).filled(0), samples.std(axis=0).filled(0)
        scaled = measured(game.observation_space) & (spread > 1e-6)
    return np.where(scaled, centre, 0).astype("f4"), np.where(scaled, spread, 1).astype("f4")
