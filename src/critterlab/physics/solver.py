"""One step of sequential impulses with warm starting, in the order that Box2D takes it."""

from collections.abc import Sequence
from dataclasses import dataclass

from critterlab.kernel import Lanes, Number, constant, copied, repeat
from critterlab.physics.bodies import Correction, Inertia, Pose, Velocity
from critterlab.physics.contact import ContactConstraint, ContactImpulse, Disc
from critterlab.physics.hinge import Hinge, HingeConstraint, HingeImpulse
from critterlab.physics.landing import LateContact
from critterlab.physics.plane import Rotation, Vector
from critterlab.physics.terrain import Patch

VELOCITY_ITERATIONS = 8
POSITION_ITERATIONS = 3


@dataclass
class Motion:
    """What the solver iterates on. The impulses are kept to start the next step warm."""

    velocities: list[Velocity]
    hinges: list[HingeImpulse]
    contacts: list[ContactImpulse]

    @staticmethod
    def at_rest(bodies: int, hinges: int, discs: int) -> "Motion":
        zero = constant(0.0)
        return Motion(
            [Velocity(Vector(zero, zero), zero) for _ in range(bodies)],
            [HingeImpulse(Vector(zero, zero), zero, zero) for _ in range(hinges)],
            [ContactImpulse(zero, zero) for _ in range(discs)],
        )


@dataclass(frozen=True)
class Mechanism:
    """Bodies that are hinged to each other, and touch nothing but the ground."""

    inertias: Sequence[Inertia]
    hinges: Sequence[Hinge]
    discs: Sequence[Disc]
    gravity: Number  # m/s², downwards
    friction: Number
    lands_late: Lanes | None = None
    """The lanes that land as Box2D does. With None, that way is not even compiled."""

    def step(
        self, poses: list[Pose], motion: Motion, ground: Patch, dt: float
    ) -> tuple[list[Pose], Motion]:
        hinges = [HingeConstraint(hinge, self.inertias, poses, dt) for hinge in self.hinges]
        contacts = [self._contact(disc, poses, ground, dt) for disc in self.discs]
        motion = _solve_velocities(hinges, contacts, motion, self.gravity * dt)
        motion.velocities = [velocity.limited(dt) for velocity in motion.velocities]
        moved = [
            Pose(pose.position + velocity.linear * dt, pose.angle + velocity.angular * dt)
            for pose, velocity in zip(poses, motion.velocities, strict=True)
        ]
        corrected = _solve_positions(hinges, contacts, moved)
        for contact in contacts:
            if isinstance(contact, LateContact):
                contact.land(corrected, motion.velocities)
        return corrected, motion

    def _contact(
        self, disc: Disc, poses: list[Pose], ground: Patch, dt: float
    ) -> ContactConstraint:
        common = disc, self.inertias, poses, ground, self.friction, dt
        if self.lands_late is None:
            return ContactConstraint(*common)
        return LateContact(*common, self.lands_late)


def _solve_velocities(
    hinges: list[HingeConstraint], contacts: list[ContactConstraint], before: Motion, fall: Number
) -> Motion:
    motion = copied(before)
    for velocity in motion.velocities:
        velocity.linear = Vector(velocity.linear.x, velocity.linear.y - fall)
    for contact, on_ground in zip(contacts, motion.contacts, strict=True):
        contact.warm_start(motion.velocities, on_ground)
    for hinge, at_pin in zip(hinges, motion.hinges, strict=True):
        hinge.warm_start(motion.velocities, at_pin)

    middle = len(hinges) // 2

    def begin(motion: Motion) -> Motion:
        for hinge, at_pin in zip(hinges[:middle], motion.hinges[:middle], strict=True):
            hinge.solve(motion.velocities, at_pin)
        return motion

    def finish(motion: Motion) -> Motion:
        for hinge, at_pin in zip(hinges[middle:], motion.hinges[middle:], strict=True):
            hinge.solve(motion.velocities, at_pin)
        for contact, on_ground in zip(contacts, motion.contacts, strict=True):
            contact.solve(motion.velocities, on_ground)
        return motion

    # The loop is cut in mid-iteration, so that the hips need not wait for the feet.
    return finish(repeat(VELOCITY_ITERATIONS - 1, lambda _, m: begin(finish(m)), begin(motion)))


def _solve_positions(
    hinges: list[HingeConstraint], contacts: list[ContactConstraint], poses: list[Pose]
) -> list[Pose]:
    turns = [Rotation.by(pose.angle) for pose in poses]

    def iterate(_turn: Lanes, corrections: list[Correction]) -> list[Correction]:
        for contact in contacts:
            contact.correct(corrections, turns)
        for hinge in hinges:
            hinge.correct(corrections, poses, turns)
        return corrections

    start = [Correction(pose.position, constant(0.0)) for pose in poses]
    corrected = repeat(POSITION_ITERATIONS, iterate, start)
    return [Pose(c.position, pose.angle + c.turn) for pose, c in zip(poses, corrected, strict=True)]
