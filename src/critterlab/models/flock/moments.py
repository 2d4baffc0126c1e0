"""What the model watches: moments of recorded flocks, each with the move that followed."""

from typing import NamedTuple

import numpy as np

from critterlab.worlds.clips import require_room
from critterlab.worlds.courses import Courses
from critterlab.worlds.swarm.sky import PUSHES, STATE, VELOCITY, Floats, Sky

_CLIPS_AT_ONCE = 128
_GUST = 0.015  # the deviation of a jolt, as a share of the bird's speed


class Moments(NamedTuple):
    """Each array begins (clips, moments, birds)."""

    birds: Floats  # x, y, vx, vy
    changes: Floats  # of velocity over the next tick, per unit of time: what the model guesses
    pushes: Floats  # (rules, 2) for each bird, which the model never sees

    @staticmethod
    def of(sky: Sky, courses: Courses, ticks: slice = slice(None)) -> "Moments":
        steps = sky.world.steps
        kept = len(range(steps)[ticks])
        require_room(len(courses), kept + 1, sky.world.birds * (len(sky.columns) + 2))
        rows = np.empty((len(courses), kept, sky.world.birds, len(sky.columns) + 2), np.float32)
        for first in range(0, len(courses), _CLIPS_AT_ONCE):
            some = slice(first, first + _CLIPS_AT_ONCE)
            frames = sky.record(sky.begin(courses[some]), steps)
            before, after = frames[:, :-1][:, ticks], frames[:, 1:][:, ticks]
            rows[some, ..., :-2], rows[some, ..., -2:] = before, change(sky, before, after)
        pushes = rows[..., :-2][..., PUSHES]
        return Moments(rows[..., STATE], rows[..., -2:], pushes.reshape(*rows.shape[:3], -1, 2))


def change(sky: Sky, before: Floats, after: Floats) -> Floats:
    return (after[..., VELOCITY] - before[..., VELOCITY]) / np.float32(sky.world.tick)


def gusted(sky: Sky, birds: Floats, random: np.random.Generator) -> tuple[Floats, Floats]:
    """The flocks with each speed jolted, and the simulator's next move from there.

    No recorded bird is ever outside the speed limits. A model that flies by itself soon is, and
    without these it would not know the way back.
    """
    jolted = birds.copy()
    jolted[..., VELOCITY] *= random.normal(1, _GUST, (*birds.shape[:-1], 1))
    flocks = sky.place(jolted)
    return jolted, change(sky, flocks, sky.fly(flocks, 1))


def turned(numbers: Floats, random: np.random.Generator) -> Floats:
    """Each flock of (flocks, birds, pairs of x and y) under one of a square's 8 symmetries."""
    flocks, birds, _ = numbers.shape
    signs = random.choice(np.array([-1, 1], np.float32), (flocks, 1, 1, 2))
    pairs: Floats = numbers.reshape(flocks, birds, -1, 2) * signs
    swapped = random.random((flocks, 1, 1, 1)) < 0.5
    pairs = np.where(swapped, pairs[..., ::-1], pairs)
    return pairs.reshape(numbers.shape)
