"""Physics that differs from course to course, so that a gait cannot lean on one solver's quirks."""

from typing import NamedTuple

from critterlab.kernel import Lanes, Number, Seed, where

_STREAM = 2**24  # of the course's seed: far beyond those of the ground's knots


class Variation(NamedTuple):
    """Factors on the specified physics, and how far each joint's stops have moved outwards."""

    gain: Number
    torque: Number
    friction: Number
    gravity: Number
    play: Number  # rad
    lands_late: Lanes | None = None

    @staticmethod
    def of(course: Seed, varied: Lanes, amount: float, late_share: float) -> "Variation":
        """A course that is not `varied` gets exactly the specified physics."""
        seed = course.at(_STREAM)

        def within(spread: float) -> Number:
            return seed.uniform(-spread, spread) * where(varied, amount, 0.0)

        return Variation(
            gain=1 + within(0.2),
            torque=1 + within(0.2),
            friction=1 + within(0.3),
            gravity=1 + within(0.08),
            play=within(0.05),
            lands_late=varied & (seed.uniform() < late_share) if late_share else None,
        )


SPECIFIED = Variation(gain=1.0, torque=1.0, friction=1.0, gravity=1.0, play=0.0)
