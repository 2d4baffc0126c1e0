"""A revolute joint with a motor and limits, solved as in Box2D 2.3.

With arms ra and rb from each centre to the pin:

    pin     C = (xb + rb) - (xa + ra)    C' = vb + wb x rb - va - wa x ra = 0
    limit   C = angle - stop             C' = wb - wa, which may only push away from the stop
    motor                                C' = wb - wa - speed = 0, up to a torque

The pin and the limit are solved as one block, [[K, k], [k^T, ia + ib]], by its Schur complement.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, radians

from critterlab.kernel import Lanes, Number, clip, where
from critterlab.physics.bodies import Correction, Inertia, Pose, Velocity, push, shove
from critterlab.physics.plane import Rotation, Vector

_SLOP = radians(2)
_MAX_CORRECTION = radians(8)


@dataclass(frozen=True)
class Hinge:
    a: int
    b: int
    pin_a: Vector  # in a's frame
    pin_b: Vector
    lower: Number  # rad, of b's angle less a's
    upper: Number
    torque: Number
    speed: Number  # rad/s, that the motor tries for
    strength: Number = 1.0  # a factor on the torque
    play: Number = 0.0  # rad, by which both stops are moved outwards


@dataclass
class HingeImpulse:
    pin: Vector
    limit: Lanes
    motor: Lanes


class HingeConstraint:
    def __init__(
        self, hinge: Hinge, inertias: Sequence[Inertia], poses: Sequence[Pose], dt: float
    ) -> None:
        self.hinge = hinge
        self.a, self.b = inertias[hinge.a], inertias[hinge.b]
        self.arm_a, self.arm_b = poses[hinge.a].arm(hinge.pin_a), poses[hinge.b].arm(hinge.pin_b)
        ia, ib = self.a.inverse_moment, self.b.inverse_moment
        self.axial_mass = 1 / (ia + ib)
        self.max_motor = hinge.torque * dt * hinge.strength

        angle = poses[hinge.b].angle - poses[hinge.a].angle
        self.at_lower = angle <= hinge.lower - hinge.play
        self.at_upper = angle >= hinge.upper + hinge.play
        self.limit_range = where(self.at_upper, -inf, 0.0), where(self.at_lower, inf, 0.0)

        self.pin_mass = _PinMass(self.a, self.b, self.arm_a, self.arm_b)
        k = (self.arm_a * ia + self.arm_b * ib).turned_left()
        self.coupling = self.pin_mass(k)
        self.limit_mass = 1 / (ia + ib - k.dot(self.coupling))

    def warm_start(self, velocities: Sequence[Velocity], total: HingeImpulse) -> None:
        total.limit = clip(total.limit, *self.limit_range)
        self._apply(velocities, total.pin, total.limit + total.motor)

    def solve(self, velocities: Sequence[Velocity], total: HingeImpulse) -> None:
        a, b = velocities[self.hinge.a], velocities[self.hinge.b]

        wanted = total.motor - self.axial_mass * (b.angular - a.angular - self.hinge.speed)
        motor = clip(wanted, -self.max_motor, self.max_motor)
        twist, total.motor = motor - total.motor, motor
        a.angular -= self.a.inverse_moment * twist
        b.angular += self.b.inverse_moment * twist

        slip = a.at(self.arm_a) - b.at(self.arm_b)
        wanted = total.limit + self.limit_mass * (a.angular - b.angular - self.coupling.dot(slip))
        limit = clip(wanted, *self.limit_range)
        twist, total.limit = limit - total.limit, limit
        pin = self.pin_mass(slip) - self.coupling * twist
        total.pin += pin
        self._apply(velocities, pin, twist)

    def correct(
        self, corrections: Sequence[Correction], poses: Sequence[Pose], turns: Sequence[Rotation]
    ) -> None:
        hinge = self.hinge
        a, b = corrections[hinge.a], corrections[hinge.b]

        angle = poses[hinge.b].angle - poses[hinge.a].angle + (b.turn - a.turn)
        stops = (
            where(self.at_lower, hinge.lower - _SLOP - hinge.play, -inf),
            where(self.at_upper, hinge.upper + _SLOP + hinge.play, inf),
        )
        excess = clip(angle - clip(angle, *stops), -_MAX_CORRECTION, _MAX_CORRECTION)
        a.turn += excess * (self.axial_mass * self.a.inverse_moment)
        b.turn -= excess * (self.axial_mass * self.b.inverse_moment)

        arm_a = turns[hinge.a].nudged(a.turn)(hinge.pin_a)
        arm_b = turns[hinge.b].nudged(b.turn)(hinge.pin_b)
        gap = (a.position + arm_a) - (b.position + arm_b)
        pin = _PinMass(self.a, self.b, arm_a, arm_b)(gap)
        shove(a, self.a, pin, arm_a.cross(pin), -1)
        shove(b, self.b, pin, arm_b.cross(pin), +1)

    def _apply(self, velocities: Sequence[Velocity], pin: Vector, twist: Lanes) -> None:
        push(velocities[self.hinge.a], self.a, pin, self.arm_a.cross(pin) + twist, -1)
        push(velocities[self.hinge.b], self.b, pin, self.arm_b.cross(pin) + twist, +1)


class _PinMass:
    """K's inverse: the impulse at the pin that changes its slip by a given amount."""

    def __init__(self, a: Inertia, b: Inertia, arm_a: Vector, arm_b: Vector) -> None:
        linear = a.inverse_mass + b.inverse_mass
        lever_a, lever_b = arm_a * a.inverse_moment, arm_b * b.inverse_moment
        xx = lever_a.y * arm_a.y + lever_b.y * arm_b.y + linear
        yy = lever_a.x * arm_a.x + lever_b.x * arm_b.x + linear
        minus_xy = lever_a.x * arm_a.y + lever_b.x * arm_b.y
        scale = 1 / (xx * yy - minus_xy * minus_xy)
        self.rows = Vector(yy, minus_xy) * scale, Vector(minus_xy, xx) * scale

    def __call__(self, change: Vector) -> Vector:
        return Vector(self.rows[0].dot(change), self.rows[1].dot(change))
