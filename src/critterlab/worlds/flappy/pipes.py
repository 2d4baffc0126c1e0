"""The pipes: where each stands, and what a ray or the bird makes of one. Pixels, y down."""

from dataclasses import dataclass
from math import cos, inf, radians, sin
from typing import NamedTuple

from critterlab.kernel import Lanes, Number, Seed, constant, maximum, minimum, where

FIELD_WIDTH, FIELD_HEIGHT, FLOOR = 559, 305, 294
BIRD_X, BIRD_RADIUS = 24, 9
PIPE_WIDTH = 40
FIRST_PIPE = 300
LAST_SEEN = -30  # the left edge at which the rays lose a pipe
CLOSEST = 93  # from one pipe's left edge to the next's
NOWHERE = 1e9  # where the pipes stand that come after the course's last


class Pipe(NamedTuple):
    left: Lanes  # on the screen
    centre: Lanes  # of its gap

    def clearance_squared(self, y: Lanes, gap: Number) -> Lanes:
        """From the bird's centre to the nearest point of this pipe."""
        across = maximum(abs(self.left + (PIPE_WIDTH / 2 - BIRD_X)) - PIPE_WIDTH / 2, 0.0)
        down = maximum(gap / 2 - abs(y - self.centre), 0.0)
        return across * across + down * down


def gap_centre(draws: Seed, last: Number) -> Lanes:
    wanted, climb = draws.integer(30, 258), 100 - draws.integer(0, 16)
    return where(abs(wanted - last) > 100, last + where(wanted > last, climb, -climb), wanted)


def spacing(draws: Seed, index: Lanes) -> Lanes:
    """From pipe `index` to the next. They close up over the first 36."""
    return draws.integer(94, 123) + maximum(107 - 3 * index, -1.0)


@dataclass(frozen=True)
class Ray:
    """From the bird's centre, in a fixed direction."""

    degrees: float  # negative is up
    length: float

    @property
    def direction(self) -> tuple[float, float]:
        """Never quite along an axis, so that both parts can be divided by."""
        x, y = cos(radians(self.degrees)), sin(radians(self.degrees))
        return x or 1e-9, y or 1e-9

    @property
    def farthest_x(self) -> float:
        dx, dy = self.direction
        return BIRD_X + max(0.0, dx) * min(self.length, FLOOR / abs(dy))

    def reading(self, y: Lanes, pipes: list[Pipe], gap: Number) -> Lanes:
        """1 less the share of its length at which it first meets something; 0 if it never does."""
        dx, dy = self.direction
        nearest = ((FLOOR if dy > 0 else 0) - y) * (1 / dy)
        if dx < 0 and dy < 0:  # the ceiling begins at the screen's left edge
            nearest = where(BIRD_X + nearest * dx >= 0, nearest, constant(inf))
        for pipe in pipes:
            enters = (pipe.left + ((0 if dx > 0 else PIPE_WIDTH) - BIRD_X)) * (1 / dx)
            leaves, enters = enters + PIPE_WIDTH / abs(dx), maximum(enters, 0.0)
            level, half_gap = (pipe.centre - y) * (1 / dy), gap / 2 / abs(dy)
            # It is level with the gap from `level - half_gap` until `level + half_gap`.
            hit = where(enters < level - half_gap, enters, maximum(enters, level + half_gap))
            nearest = where(hit <= leaves, minimum(nearest, hit), nearest)
        return maximum(1 - nearest * (1 / self.length), 0.0)
