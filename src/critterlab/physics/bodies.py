"""Rigid bodies. A body's own frame has its origin at the centre of mass."""

from dataclasses import dataclass

from critterlab.kernel import Lanes, Number, clip
from critterlab.physics.plane import Rotation, Vector

# Box2D's limits on one step. They matter only to a simulation that is blowing up.
_MAX_MOVE = 2.0  # m
_MAX_TURN = 1.5707964  # rad


@dataclass(frozen=True)
class Inertia:
    inverse_mass: float
    inverse_moment: float


@dataclass
class Velocity:
    linear: Vector
    angular: Lanes

    def at(self, arm: Vector) -> Vector:
        """The velocity of the point at `arm` from the centre."""
        return Vector(self.linear.x - self.angular * arm.y, self.linear.y + self.angular * arm.x)

    def limited(self, dt: float) -> "Velocity":
        speed, spin = _MAX_MOVE / dt, _MAX_TURN / dt
        linear = Vector(clip(self.linear.x, -speed, speed), clip(self.linear.y, -speed, speed))
        return Velocity(linear, clip(self.angular, -spin, spin))


@dataclass
class Pose:
    position: Vector
    angle: Lanes

    def arm(self, local: Vector) -> Vector:
        return Rotation.by(self.angle)(local)

    def place(self, local: Vector) -> Vector:
        return self.position + self.arm(local)


@dataclass
class Correction:
    """A pose while position errors are being pushed out: `turn` is the angle added so far."""

    position: Vector
    turn: Lanes


def push(velocity: Velocity, inertia: Inertia, impulse: Vector, moment: Number, sign: int) -> None:
    velocity.linear += impulse * (sign * inertia.inverse_mass)
    velocity.angular += moment * (sign * inertia.inverse_moment)


def shove(pose: Correction, inertia: Inertia, impulse: Vector, moment: Number, sign: int) -> None:
    pose.position += impulse * (sign * inertia.inverse_mass)
    pose.turn += moment * (sign * inertia.inverse_moment)
