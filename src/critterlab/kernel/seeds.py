"""Randomness as a hash of a seed and a counter, so a course is the same wherever it runs."""

from dataclasses import dataclass, field
from math import tau

from critterlab.kernel.lanes import Lanes, Number, real, to_bits, where, whole
from critterlab.kernel.maths import cos, floor, log, sqrt
from critterlab.kernel.primitives import FLOAT

_GOLDEN = 0x9E3779B9  # 2**32 / the golden ratio: its multiples spread evenly


def scramble(word: Lanes) -> Lanes:
    """A one-to-one hash of a uint32. The constants are Chris Wellons's `lowbias32`."""
    word = (word ^ (word >> 16)) * 0x7FEB352D
    word = (word ^ (word >> 15)) * 0x846CA68B
    return word ^ (word >> 16)


def digest(values: list[Lanes]) -> Lanes:
    """One word that changes if any bit of `values` does. Any NaN counts as any other."""
    total = whole(0)
    for value in values:
        word = to_bits(value)
        if value.kind is FLOAT:
            word = where(value != value, 0x7FC00000, word)  # noqa: PLR0124
        total = scramble(total ^ word) + _GOLDEN
    return total


@dataclass
class Seed:
    """A stream of random numbers. Each draw moves it on, so keep it in the state to draw later."""

    key: Lanes
    draws: Lanes = field(default_factory=lambda: whole(0))

    def at(self, index: Number) -> "Seed":
        """A stream of its own for pipe, knot or step number `index`, whatever was drawn so far."""
        return Seed(scramble(scramble(~self.key) + whole(index)))

    def uniform(self, low: Number = 0.0, high: Number = 1.0) -> Lanes:
        """From `low` up to `high`."""
        self.draws = self.draws + 1
        word = scramble(scramble(self.key) + self.draws * _GOLDEN)
        return real(word >> 8) * 2.0**-24 * (high - low) + low

    def integer(self, low: Number, high: Number) -> Lanes:
        """A whole number from `low` to `high`, both included, as a float."""
        return floor(self.uniform(0.0, high - low + 1)) + low

    def normal(self, mean: Number = 0.0, deviation: Number = 1.0) -> Lanes:
        """From a bell curve."""
        radius = sqrt(-2.0 * log(1.0 - self.uniform()))
        return radius * cos(self.uniform(0.0, tau)) * deviation + mean
