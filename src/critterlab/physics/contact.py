"""A circle on a body against the ground, with friction and no bounce.

With the ground's normal n and tangent t, and the arm r from the centre to the touching point:

    normal    C' = n . (v + w x r) >= -gap / dt    impulse >= 0
    friction  C' = t . (v + w x r) = 0             |impulse| <= friction * the normal impulse

The gap term lets a circle close on the ground but not pass it, so a fast foot lands on the surface
with no search for the time of impact, and every lane does the same work.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from critterlab.kernel import Lanes, Number, clip, maximum
from critterlab.physics.bodies import Correction, Inertia, Pose, Velocity, shove
from critterlab.physics.plane import Rotation, Vector
from critterlab.physics.terrain import Patch

_SLOP = 0.005  # m of overlap that is left alone
_STIFFNESS = 0.2  # the share of the rest that one pass pushes out
_MAX_CORRECTION = 0.2  # m


@dataclass(frozen=True)
class Disc:
    body: int
    centre: Vector  # in the body's frame
    radius: float

    def gap(self, poses: Sequence[Pose], ground: Patch) -> Lanes:
        """Its distance from the ground, which is negative if they overlap."""
        centre = poses[self.body].place(self.centre)
        return ground.under(centre.x).distance(centre) - self.radius


@dataclass
class ContactImpulse:
    normal: Lanes
    friction: Lanes


class ContactConstraint:
    def __init__(
        self,
        disc: Disc,
        inertias: Sequence[Inertia],
        poses: Sequence[Pose],
        ground: Patch,
        friction: Number,
        dt: float,
    ) -> None:
        self.disc, self.inertia, self.friction = disc, inertias[disc.body], friction
        pose = poses[disc.body]
        self.surface = ground.under(pose.place(disc.centre).x)
        arm = pose.arm(disc.centre) - self.surface.normal * disc.radius
        self.normal = _Axis(self.surface.normal, arm, self.inertia)
        self.tangent = _Axis(self.surface.normal.turned_left(), arm, self.inertia)
        self.closing_speed = maximum(disc.gap(poses, ground), 0.0) * (1 / dt)

    def warm_start(self, velocities: Sequence[Velocity], total: ContactImpulse) -> None:
        self.normal.apply(velocities[self.disc.body], total.normal)
        self.tangent.apply(velocities[self.disc.body], total.friction)

    def solve(self, velocities: Sequence[Velocity], total: ContactImpulse) -> None:
        velocity = velocities[self.disc.body]

        grip = total.normal * self.friction
        wanted = total.friction - self.tangent.mass * self.tangent.speed(velocity)
        friction = clip(wanted, -grip, grip)
        self.tangent.apply(velocity, friction - total.friction)
        total.friction = friction

        spare_speed = self.normal.speed(velocity) + self.closing_speed
        normal = maximum(total.normal - self.normal.mass * spare_speed, 0.0)
        self.normal.apply(velocity, normal - total.normal)
        total.normal = normal

    def correct(self, corrections: Sequence[Correction], turns: Sequence[Rotation]) -> None:
        body, normal = corrections[self.disc.body], self.surface.normal
        arm = turns[self.disc.body].nudged(body.turn)(self.disc.centre)
        overlap = self.disc.radius - _SLOP - self.surface.distance(body.position + arm)
        lever = arm.cross(normal)
        softness = self.inertia.inverse_mass + self.inertia.inverse_moment * lever * lever
        impulse = clip(_STIFFNESS * overlap, 0.0, _MAX_CORRECTION) / softness
        shove(body, self.inertia, normal * impulse, lever * impulse, +1)


class _Axis:
    """One direction in which the ground can push on one point."""

    def __init__(self, direction: Vector, arm: Vector, inertia: Inertia) -> None:
        self.direction, self.inverse_mass = direction, inertia.inverse_mass
        self.lever = arm.cross(direction)
        self.spin = self.lever * inertia.inverse_moment
        self.mass = 1 / (inertia.inverse_mass + self.spin * self.lever)

    def speed(self, velocity: Velocity) -> Lanes:
        return self.direction.dot(velocity.linear) + self.lever * velocity.angular

    def apply(self, velocity: Velocity, impulse: Lanes) -> None:
        velocity.linear += self.direction * (impulse * self.inverse_mass)
        velocity.angular += self.spin * impulse
