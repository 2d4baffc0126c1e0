"""Craig Reynolds's boids, with the constants of the Murmuration write-up.

A neighbour at distance d weighs w = min(1, (R - d) / (fade R)) for a rule of radius R, and W is the
sum of those weights. Before its strength and its cap, each push is

    separation   sum(w * unit vector away * min(1/d, 1)) / max(1, W)
    alignment    sum(w * neighbour's velocity) / max(1, W) - min(1, W) * own velocity
    cohesion     sum(w * gap) / max(1, W) / R
"""

from typing import Annotated, ClassVar, NamedTuple

from pydantic import Field

from critterlab.kernel import Lanes, Number, clip, hypot, maximum, minimum, real, where
from critterlab.physics.plane import Vector
from critterlab.worlds.swarm import Bird, Swarm
from critterlab.worlds.world import Live


class Weighted(NamedTuple):
    """One rule's sums over a bird's neighbours."""

    total: Vector
    weight: Lanes

    @staticmethod
    def of(vector: Vector, weight: Lanes) -> "Weighted":
        return Weighted(vector * weight, weight)

    def mean(self) -> Vector:
        """It fades to nothing with the last neighbour."""
        return self.total * (1 / maximum(self.weight, 1.0))


class Heard(NamedTuple):
    separation: Weighted
    alignment: Weighted
    cohesion: Weighted


class Flock(Swarm):
    """Keep your distance, line up, and stay close."""

    rules: ClassVar[tuple[str, ...]] = Heard._fields

    separation: Annotated[bool, Live()] = True
    """Steer away from birds that are too near."""
    alignment: Annotated[bool, Live()] = True
    """Match the neighbours' velocity."""
    cohesion: Annotated[bool, Live()] = True
    """Steer towards the neighbours' middle."""
    separation_strength: Annotated[float, Live(0, 5)] = Field(1.5, ge=0, le=1e4)
    """Scales the push of separation, before its cap."""
    alignment_strength: Annotated[float, Live(0, 3)] = Field(1.0, ge=0, le=1e4)
    """Scales the push of alignment, before its cap."""
    cohesion_strength: Annotated[float, Live(0, 1.5)] = Field(0.3, ge=0, le=1e4)
    """Scales the push of cohesion, before its cap."""
    separation_radius: float = Field(20.0, ge=1e-3, le=1e5)
    """How far separation reaches."""
    alignment_radius: float = Field(30.0, ge=1e-3, le=1e5)
    """How far alignment reaches."""
    cohesion_radius: float = Field(40.0, ge=1e-3, le=1e5)
    """How far cohesion reaches."""
    fade: float = Field(0.25, ge=0, le=1)
    """The outer share of each radius, over which a neighbour fades out. 0 is a hard edge."""
    cap: Annotated[float, Live(0, 2)] = Field(0.3, ge=0, le=1e4)
    """The longest that one rule's push can be."""

    def hear(self, gap: Vector, velocity: Vector) -> Heard:
        distance = hypot(*gap.point())
        apart = distance > 0
        away = gap * where(apart, -1 / (distance * maximum(distance, 1.0)), 0.0)
        return Heard(
            Weighted.of(away, where(apart, self._weight(distance, self.separation_radius), 0.0)),
            Weighted.of(velocity, self._weight(distance, self.alignment_radius)),
            Weighted.of(gap, self._weight(distance, self.cohesion_radius)),
        )

    def pushes(self, bird: Bird, heard: Heard) -> dict[str, Vector]:
        away = heard.separation.mean()
        along = heard.alignment.mean() - bird.velocity * minimum(heard.alignment.weight, 1.0)
        towards = heard.cohesion.mean() * (1 / self.cohesion_radius)
        return {
            "separation": self._capped(away, self.separation, self.separation_strength),
            "alignment": self._capped(along, self.alignment, self.alignment_strength),
            "cohesion": self._capped(towards, self.cohesion, self.cohesion_strength),
        }

    def _weight(self, distance: Lanes, radius: float) -> Lanes:
        if not self.fade:
            return real(distance < radius)
        return clip((radius - distance) * (1 / (self.fade * radius)), 0.0, 1.0)

    def _capped(self, direction: Vector, switch: Lanes | bool, strength: Number) -> Vector:
        push = direction * where(switch, strength, 0.0)
        length = hypot(*push.point())
        return push * where(length > self.cap, self.cap / length, 1.0)
