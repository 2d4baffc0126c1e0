"""Ground without end: straight pieces between knots whose heights are hashed from a seed."""

from dataclasses import dataclass

from critterlab.kernel import Lanes, Number, Seed, choose, floor, sqrt, where
from critterlab.physics.plane import Vector

KNOT_SPACING = 2.0  # m


@dataclass(frozen=True)
class Surface:
    """The line of the points p with normal . p = offset."""

    normal: Vector
    offset: Lanes

    def distance(self, point: Vector) -> Lanes:
        return self.normal.dot(point) - self.offset


@dataclass(frozen=True)
class Terrain:
    """Flat up to the first knot after the origin, and flat throughout for seed 0."""

    seed: Seed
    roughness: Number  # m: knots lie within this of zero

    def knot(self, index: Lanes) -> Vector:
        height = self.seed.at(index).uniform(-1.0, 1.0) * self.roughness
        return Vector(index * KNOT_SPACING, where((index > 1) & (self.seed.key != 0), height, 0.0))

    def knot_before(self, x: Number) -> Lanes:
        return floor(x * (1 / KNOT_SPACING))

    def height(self, x: Lanes) -> Lanes:
        start, slope = self._piece(self.knot_before(x))
        return start.y + slope * (x - start.x)

    def surface(self, index: Lanes) -> Surface:
        """The piece that begins at a knot."""
        start, slope = self._piece(index)
        upness = 1 / sqrt(1 + slope * slope)
        normal = Vector(-slope * upness, upness)
        return Surface(normal, normal.dot(start))

    def _piece(self, index: Lanes) -> tuple[Vector, Lanes]:
        start = self.knot(index)
        return start, (self.knot(index + 1).y - start.y) * (1 / KNOT_SPACING)


class Patch:
    """The few pieces within `reach` of a point, hashed once for all the circles of one body."""

    def __init__(self, terrain: Terrain, x: Lanes, reach: float) -> None:
        first = terrain.knot_before(x - reach)
        knots = [first + piece for piece in range(int(2 * reach / KNOT_SPACING) + 2)]
        self._pieces = [(knot * KNOT_SPACING, terrain.surface(knot)) for knot in knots]

    def under(self, x: Lanes) -> Surface:
        (_, surface), *later = self._pieces
        for start, piece in later:
            surface = choose(x >= start, piece, surface)
        return surface
