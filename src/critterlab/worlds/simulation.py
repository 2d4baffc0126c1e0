"""Runs a world's programs on arrays of episodes, compiling each the first time it is needed."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from critterlab.kernel import Kernel, NativeKernel, Program, Target, Words
from critterlab.worlds import readouts
from critterlab.worlds.brain import Brain, Sizes, Weights
from critterlab.worlds.courses import Courses
from critterlab.worlds.programs import Programs, Readout
from critterlab.worlds.world import AnyWorld

Floats = NDArray[np.float32]

_MOST_KERNELS = 256
_kernels: dict[Hashable, Kernel] = {}


class Simulation:
    """Episodes are rows of words that the caller owns: column 0 is the ending, 1 the steps."""

    def __init__(self, world: AnyWorld, target: Target = NativeKernel, threads: int = 1) -> None:
        self.world, self.threads = world, threads
        self.programs = Programs(world)
        self._target = target
        self._names: dict[Readout, list[str]] = {}

    def begin(self, courses: Courses) -> Words:
        episodes = np.empty((len(courses), len(self.programs.layout)), np.uint32)
        self._bind(Programs.begin, (), episodes, np.ascontiguousarray(courses)[:, None])(1)
        return episodes

    def pilot(self, episodes: Words, sizes: Sizes, brains: Weights) -> Callable[[int], None]:
        """A function that steps the episodes, shared out in equal runs among the brains."""
        return self._bind(Programs.advance, (sizes,), episodes, brains)

    def controls(self, episodes: Words, actions: Floats) -> Callable[[int], None]:
        """A function that steps the episodes with whatever `actions` then holds."""
        return self._bind(Programs.act, (), episodes, actions)

    def names(self, read: Readout) -> list[str]:
        if read not in self._names:
            self._names[read] = list(self.programs.example(read))
        return self._names[read]

    def reader(self, read: Readout, episodes: Words) -> Callable[[], Floats]:
        """A function that reads the episodes as they then are, into the same array each time."""
        out = np.empty((len(episodes), len(self.names(read))), np.float32)
        run = self._bind(Programs.readout, (read,), out, episodes)

        def refresh() -> Floats:
            run(1)
            return out

        return refresh

    def read(self, read: Readout, episodes: Words) -> dict[str, Floats]:
        return dict(zip(self.names(read), self.reader(read, episodes)().T, strict=True))

    def digests(self, episodes: Words) -> Words:
        out = np.empty((len(episodes), 1), np.uint32)
        self._bind(Programs.digest, (), out, episodes)(1)
        return out[:, 0]

    def activations(self, episodes: Words, brain: Brain) -> Floats:
        out = np.empty((len(episodes), sum(brain.sizes)), np.float32)
        self._bind(Programs.mind, (brain.sizes,), out, episodes, brain.weights[None])(1)
        return out

    def record(self, brain: Brain, course: int) -> Words:
        """One episode at its start and after each step."""
        episode = self.begin(np.array([course], np.uint32))
        advance = self.pilot(episode, brain.sizes, brain.weights[None])
        frames = [episode.copy()]
        while not episode[0, 0]:
            advance(1)
            frames.append(episode.copy())
        return np.concatenate(frames)

    def brain_sizes(self, hidden: Sizes) -> Sizes:
        return (len(self.names(readouts.senses)), *hidden, len(self.programs.actions))

    def _bind(
        self, make: Callable[..., Program], how: tuple[Hashable, ...], out: Any, *inputs: Any
    ) -> Callable[[int], None]:
        key = self.programs.identity, self._target, make, how
        if key not in _kernels:
            if len(_kernels) >= _MOST_KERNELS:
                del _kernels[next(iter(_kernels))]
            _kernels[key] = self._target(make(self.programs, *how))
        return _kernels[key].bind(out, self.programs.parameters, *inputs, threads=self.threads)
