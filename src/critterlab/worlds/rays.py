"""Ray casts against the shapes that a world draws, so what is seen is what is sensed."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import inf

from critterlab.errors import LaneError
from critterlab.kernel import Lanes, Number, minimum, real, sincos, sqrt, where
from critterlab.worlds.shapes import Circle, Line, Point, Polygon, Shape


def cast_ray(origin: Point, angle: Number, shapes: Iterable[Shape], reach: Number) -> Lanes:
    """The distance from `origin` to the nearest outline among `shapes`, or `reach` if that is less.

    The angle turns from the x axis towards the y axis. A line counts as having no width.
    """
    sine, cosine = sincos(angle)

    def seen(x: Number, y: Number) -> tuple[Lanes, Lanes]:
        """A point, as (along the ray, to its side)."""
        dx, dy = real(x) - origin[0], real(y) - origin[1]
        return dx * cosine + dy * sine, dy * cosine - dx * sine

    nearest = real(reach)
    for shape in shapes:
        if not isinstance(shape, Circle | Line | Polygon):
            raise LaneError("A ray can hit a Circle, a Line, a Polygon or a Box, and nothing else.")
        opacity, size, *numbers = shape.numbers
        points = list(map(seen, numbers[::2], numbers[1::2]))
        for distance in _crossings(shape, size, points):
            hits = (distance >= 0) & (real(opacity) > 0)
            nearest = minimum(nearest, where(hits, distance, inf))
    return nearest


def _crossings(shape: Shape, size: Number, points: list[tuple[Lanes, Lanes]]) -> Iterator[Lanes]:
    """Where the outline crosses the ray's line. NaN or a negative distance is a miss."""
    if isinstance(shape, Circle):
        [(along, aside)] = points
        half_chord = sqrt(size * size - aside * aside)
        yield from (along - half_chord, along + half_chord)
        return
    corners = points + points[:1] if isinstance(shape, Polygon) else points
    for (along, aside), (next_along, next_aside) in pairwise(corners):
        share = aside / (aside - next_aside)
        yield where((share >= 0) & (share <= 1), along + share * (next_along - along), -1.0)
