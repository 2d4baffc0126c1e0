"""Flies flocks. They are arrays of (flocks, birds, columns), laid out as `programs` says."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from critterlab.kernel import Kernel, NativeKernel, Program, Target
from critterlab.worlds.clips import Clips, require_room
from critterlab.worlds.courses import Courses
from critterlab.worlds.swarm.programs import SwarmPrograms
from critterlab.worlds.swarm.world import Swarm

Floats = NDArray[np.float32]
Pilot = Callable[[Floats], Floats]  # (flocks, birds, 4) -> each bird's change of velocity
POSITION, VELOCITY, STATE, PUSHES = slice(0, 2), slice(2, 4), slice(0, 4), slice(4, None)

_FEW_FLOCKS, _MANY_BIRDS = 16, 64
_kernels: dict[Hashable, Kernel] = {}


class Formation(NamedTuple):
    """How each flock flies. Heading alone misleads: a flock can be tidy at twice its speed."""

    heading: Floats  # the length of the mean unit velocity: 1 if all fly one way
    speed: Floats
    spacing: Floats  # the mean distance to the nearest neighbour


class Sky:
    def __init__(self, world: Swarm, target: Target = NativeKernel, threads: int = 1) -> None:
        self.world, self.threads, self._target = world, threads, target
        self.programs = SwarmPrograms(world)
        self.columns = self.programs.columns

    def begin(self, courses: Courses, birds: int | None = None) -> Floats:
        flocks = self._empty(len(courses), birds or self.world.birds)
        self._bind(SwarmPrograms.begin, flocks, np.ascontiguousarray(courses)[:, None])(1)
        return flocks

    def place(self, states: NDArray[np.floating]) -> Floats:
        """Flocks from (flocks, birds, 4) of x, y, vx and vy."""
        flocks = self._empty(*states.shape[:2])
        flocks[..., POSITION] = states[..., POSITION] % self.world.size
        flocks[..., VELOCITY] = states[..., VELOCITY]
        self._bind(SwarmPrograms.feel, flocks)(1)
        return flocks

    def fly(self, start: Floats, ticks: int, pilot: Pilot | None = None) -> Floats:
        """The flocks `ticks` later, by the rules or by a model."""
        flocks = start.copy()
        if pilot is None:
            self._bind(SwarmPrograms.advance, flocks)(ticks)
            return flocks
        guesses = np.empty_like(flocks[..., VELOCITY])
        steer = self._bind(SwarmPrograms.steer, flocks, guesses)
        for _ in range(ticks):
            guesses[:] = pilot(flocks[..., STATE])
            steer(1)
        return flocks

    def record(self, start: Floats, ticks: int) -> Floats:
        """(flocks, ticks + 1, birds, columns)"""
        require_room(len(start), ticks + 1, start[0].size)
        flocks, frames = start.copy(), np.empty((ticks + 1, *start.shape), np.float32)
        advance = self._ticker(flocks)
        frames[0] = flocks
        for frame in frames[1:]:
            advance()
            frame[:] = flocks
        return frames.swapaxes(0, 1)

    def clips(self, courses: Courses, frames: Floats) -> Clips:
        variables = dict(zip(self.columns, np.moveaxis(frames, -1, 0), strict=True))
        return Clips(courses, np.full(len(courses), frames.shape[1]), variables)

    def formation(self, flocks: Floats) -> Formation:
        out = np.empty((len(flocks), len(Formation._fields)), np.float32)
        self._bind(SwarmPrograms.measure, out, np.ascontiguousarray(flocks))(1)
        return Formation(*out.T)

    def _ticker(self, flocks: Floats) -> Callable[[], None]:
        """A few large flocks would leave most lanes empty, so there each bird gets a lane."""
        count, birds, columns = flocks.shape
        if count > _FEW_FLOCKS or birds < _MANY_BIRDS:
            return partial(self._bind(SwarmPrograms.advance, flocks), 1)
        copy, numbers = np.empty_like(flocks[0]), np.arange(birds, dtype=np.uint32)
        move = self._bind(SwarmPrograms.advance, flocks.reshape(-1, columns))  # as flocks of one
        feels = [self._bind(SwarmPrograms.feel_apart, flock, copy, numbers) for flock in flocks]

        def tick() -> None:
            move(1)
            for flock, feel in zip(flocks, feels, strict=True):
                copy[:] = flock
                feel(1)

        return tick

    def _empty(self, flocks: int, birds: int) -> Floats:
        require_room(flocks, 1, birds * len(self.columns))
        return np.empty((flocks, birds, len(self.columns)), np.float32)

    def _bind(
        self, make: Callable[[SwarmPrograms], Program], *arrays: Floats | Courses
    ) -> Callable[[int], None]:
        key = self.programs.identity, self._target, make
        if key not in _kernels:
            _kernels[key] = self._target(make(self.programs))
        out, *inputs = (array.reshape(len(array), -1) for array in arrays)
        return _kernels[key].bind(out, self.programs.parameters, *inputs, threads=self.threads)
