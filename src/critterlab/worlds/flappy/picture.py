"""Flappy's picture: a town that drifts by, the pipes, the bird, and what it senses."""

from collections.abc import Iterable, Iterator

from critterlab.kernel import Lanes, Number, Seed, floor, sin, sincos, where, whole
from critterlab.worlds.flappy.pipes import (
    BIRD_RADIUS,
    BIRD_X,
    FIELD_HEIGHT,
    FIELD_WIDTH,
    FLOOR,
    PIPE_WIDTH,
    Pipe,
    Ray,
)
from critterlab.worlds.shapes import SCENERY, Box, Circle, Line, Point, Polygon, Shape

SKY = "#d4ecf4"
_RED = "#d55e00"


def scenery(scrolled: Lanes, pipes: list[Pipe], gap: Number) -> Iterator[Shape]:
    for x, seed in _repeating(scrolled * 0.1, 190):
        y = seed.uniform(30, 110)
        yield Line((x, y), (x + 52, y), width=15, stroke="white", layer=SCENERY)
        yield Line((x + 16, y - 8), (x + 32, y - 8), width=19, stroke="white", layer=SCENERY)
    for x, seed in _repeating(scrolled * 0.25, 38):
        yield Box((x, seed.uniform(190, 255)), (x + 34, FLOOR), "#bddbe4", layer=SCENERY)
    for x, seed in _repeating(scrolled * 0.5, 44):
        yield Circle((x, FLOOR + 6), seed.uniform(26, 38), "#b3dcbb", layer=SCENERY)
    for left, centre in pipes:
        for mouth, end, inward in ((centre - gap / 2, -20, -1), (centre + gap / 2, 330, 1)):
            right, lip = left + PIPE_WIDTH, mouth + 11 * inward
            yield Box((left + 1.5, mouth), (right - 1.5, end), "#4b9f5a", layer=SCENERY)
            yield Box((left + 7, mouth), (left + 12, end), "#7cc583", layer=SCENERY)
            yield Box((left, mouth), (right, lip), "#357f47", layer=SCENERY)
    yield Box((0, FLOOR), (FIELD_WIDTH, FIELD_HEIGHT), "#b99a68", layer=SCENERY)


def bird(y: Lanes, speed: Lanes, scrolled: Lanes, crashed: Lanes) -> Iterator[Shape]:
    sine, cosine = sincos(speed * 0.14)

    def at(forward: Number, down: Number) -> Point:
        return BIRD_X + cosine * forward - sine * down, y + sine * forward + cosine * down

    yield Polygon(at(-7, -2), at(-14, -5), at(-13, 2), at(-7, 4), fill="#d98a00")
    yield Circle(at(0, 0), BIRD_RADIUS, "#f7b719")
    yield Polygon(at(7, -1.5), at(14, 1.5), at(7, 4.5), fill=_RED)
    yield Line(at(-1, 1), at(-7, 1 + 4 * sin(scrolled * 0.45)), width=5.5, stroke="#fde39a")
    yield Circle(at(3.5, -3.2), 3.1, "white")
    yield Circle(at(4.5, -3.2), 1.5, "#222222", opacity=~crashed)
    for lean in (-2, 2):
        cross = at(1.7, -3.2 - lean), at(5.5, -3.2 + lean)
        yield Line(*cross, width=1.1, stroke="#222222", opacity=crashed)


def rays(y: Lanes, readings: Iterable[tuple[Ray, Lanes]]) -> Iterator[Shape]:
    for ray, reading in readings:
        (dx, dy), length = ray.direction, (1 - reading) * ray.length
        end, hits = (BIRD_X + dx * length, y + dy * length), reading > 0
        yield Line((BIRD_X, y), end, stroke=_RED, layer="rays", opacity=where(hits, 0.8, 0.3))
        yield Circle(end, 2.2, _RED, layer="rays", opacity=hits)


def hit_boxes(y: Lanes, pipes: list[Pipe], gap: Number) -> Iterator[Shape]:
    yield Circle((BIRD_X, y), BIRD_RADIUS, "#7a1fa2", layer="hit_boxes", opacity=0.5)
    for left, centre in pipes:
        for mouth, end in ((centre - gap / 2, 0), (centre + gap / 2, FLOOR)):
            right = left + PIPE_WIDTH
            outline = (left, end), (left, mouth), (right, mouth), (right, end)
            yield Line(*outline, width=1.2, stroke="#7a1fa2", layer="hit_boxes")


def _repeating(scrolled: Lanes, spacing: int) -> Iterator[tuple[Lanes, Seed]]:
    """Evenly spaced places across the screen, each with random numbers of its own."""
    for place in range(FIELD_WIDTH // spacing + 3):
        index = floor(scrolled / spacing) + place
        yield index * spacing - scrolled, Seed(whole(spacing)).at(index)
