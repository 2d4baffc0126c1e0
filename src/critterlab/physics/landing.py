"""Box2D's way of landing, as an alternative to the contact's own.

Our contact sees the ground coming, so the whole leg takes the landing in the step that it happens.
Box2D ignores a circle until it overlaps. If a step then drives it deep, its body alone, with no
joints, goes back to the moment of impact, takes the blow, and spends the rest of the step. A gait
with fast feet can depend on the difference, so training may meet both.
"""

from collections.abc import Sequence
from math import inf

from critterlab.kernel import Lanes, Number, choose, clip, constant, copied, where
from critterlab.physics.bodies import Inertia, Pose, Velocity
from critterlab.physics.contact import ContactConstraint, ContactImpulse, Disc
from critterlab.physics.terrain import Patch, Surface

_DEEP = 0.015  # m of overlap at which Box2D places the impact
_LIFT = 0.0075  # m that it then pushes back out
_ITERATIONS = 2


class LateContact(ContactConstraint):
    """In the lanes that are `late`, it does nothing in a step that begins clear of the ground."""

    def __init__(
        self,
        disc: Disc,
        inertias: Sequence[Inertia],
        poses: Sequence[Pose],
        ground: Patch,
        friction: Number,
        dt: float,
        late: Lanes,
    ) -> None:
        super().__init__(disc, inertias, poses, ground, friction, dt)
        self._late, self._ground, self._dt = late, ground, dt
        self._start, self._gap = poses[disc.body], disc.gap(poses, ground)
        self._unseen = late & (self._gap > 0)
        self.closing_speed = where(self._unseen, inf, self.closing_speed)
        out_of_reach = where(self._unseen, -inf, self.surface.offset)
        self.surface = Surface(self.surface.normal, out_of_reach)

    def warm_start(self, velocities: Sequence[Velocity], total: ContactImpulse) -> None:
        total.normal = where(self._unseen, 0.0, total.normal)
        total.friction = where(self._unseen, 0.0, total.friction)
        super().warm_start(velocities, total)

    def land(self, poses: list[Pose], velocities: list[Velocity]) -> None:
        """After a step, redo its end for this circle's body if the circle went deep."""
        body, gap = self.disc.body, self.disc.gap(poses, self._ground)
        start, end = self._start, poses[body]
        share = clip((self._gap + _DEEP) / (self._gap - gap), 0.0, 1.0)
        impact = Pose(
            start.position + (end.position - start.position) * share + self.surface.normal * _LIFT,
            start.angle + (end.angle - start.angle) * share,
        )
        velocity, rest = self._struck(impact, velocities[body]), (1 - share) * self._dt
        landed = Pose(
            impact.position + velocity.linear * rest, impact.angle + velocity.angular * rest
        )
        deep = self._late & (gap < -_DEEP)
        poses[body], velocities[body] = choose(deep, (landed, velocity), (end, velocities[body]))

    def _struck(self, pose: Pose, velocity: Velocity) -> Velocity:
        alone = Disc(0, self.disc.centre, self.disc.radius)
        blow = ContactConstraint(
            alone, [self.inertia], [pose], self._ground, self.friction, self._dt
        )
        after, total = copied(velocity), ContactImpulse(constant(0.0), constant(0.0))
        for _ in range(_ITERATIONS):
            blow.solve([after], total)
        return after
