"""Gymnasium's episodes on several cores. Python steps them, so that takes processes."""

import time
import weakref
from functools import cache
from typing import NamedTuple

import numpy as np

from critterlab.errors import CritterlabError
from critterlab.scripts import trust
from critterlab.studies.local import LocalPool
from critterlab.studies.pool import Failure
from critterlab.worlds.brain import Sizes, Weights
from critterlab.worlds.courses import Courses
from critterlab.worlds.gym.arena import GymArena
from critterlab.worlds.gym.environment import Environment
from critterlab.worlds.world import Measures

_MOST_WORKERS = 8  # a generation has too few episodes for more
_PATIENCE = 1.0  # s of play, after which workers are worth starting
_MANY_EPISODES = 1000  # for which they are worth starting at once


class _Share(NamedTuple):
    place: int
    environment: str
    fingerprint: str
    hidden: Sizes
    brains: Weights
    courses: Courses


class SharedGymArena(GymArena):
    """It gives the very measures that one process would."""

    def __init__(self, environment: Environment, hidden: Sizes, processes: int) -> None:
        super().__init__(environment, hidden)
        self._processes, self._played_for = min(processes, _MOST_WORKERS), 0.0
        self._pool: LocalPool | None = None

    def run(self, brains: Weights, courses: Courses) -> Measures:
        worthwhile = self._played_for > _PATIENCE or len(brains) * len(courses) >= _MANY_EPISODES
        if self._processes > 1 and worthwhile:
            if measures := self._share_out(brains, courses):
                return measures
            # Only this process knows the environment, or it has a fault, which is best met here.
            self._processes = 1
        start = time.perf_counter()
        measures = super().run(brains, courses)
        self._played_for += time.perf_counter() - start
        return measures

    def _share_out(self, brains: Weights, courses: Courses) -> Measures | None:
        if self._pool is None:
            self._pool = LocalPool(self._processes)
            weakref.finalize(self, self._pool.close)
        axis = int(len(courses) > len(brains))
        longer = (brains, courses)[axis]
        parts = np.array_split(longer, min(self._processes, len(longer)))
        about = self.environment.model_dump_json(), self.fingerprint, self.sizes[1:-1]
        shares = [
            _Share(place, *about, *((brains, part) if axis else (part, courses)))
            for place, part in enumerate(parts)
        ]
        played = {}
        try:
            for share, outcome in self._pool.run(_play, shares):
                if isinstance(outcome, Failure):
                    return None
                played[share.place] = outcome
        finally:
            if len(played) < len(shares):  # a failure, or Ctrl-C
                self._pool.close()
                self._pool = None
        ordered = [played[share.place] for share in shares]
        return {name: np.concatenate([each[name] for each in ordered], axis) for name in ordered[0]}


def _play(share: _Share) -> Measures:
    arena = _arena(share.environment, share.hidden)
    if arena.fingerprint != share.fingerprint:
        raise CritterlabError("The caller's environment differs from the one of that name here.")
    return arena.run(share.brains, share.courses)


@cache
def _arena(settings: str, hidden: Sizes) -> GymArena:
    environment = Environment.model_validate_json(settings)
    trust.vouch(environment.id)  # the caller has made one already
    return GymArena(environment, hidden)
