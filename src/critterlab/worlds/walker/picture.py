"""The walker's picture: a meadow that scrolls by, and the body's marks on their bones."""

from collections.abc import Iterator
from math import ceil

from critterlab.kernel import Lanes, Seed, floor, real, sin, whole
from critterlab.physics import Pose, Terrain
from critterlab.physics.terrain import KNOT_SPACING
from critterlab.worlds.shapes import SCENERY, Circle, Label, Line, Polygon, Shape, View, shaded
from critterlab.worlds.walker.body import Body, Mark
from critterlab.worlds.walker.skeleton import Skeleton

SKY = "#d9edf7"
_HILLS = (("#bcd8dc", 0.85, 1.25, 0.9), ("#a9d1b4", 0.6, 0.62, 1.5))  # colour, lag, top, waves


def view(skeleton: Skeleton, poses: list[Pose]) -> View:
    x, width = poses[0].position.x, _width(skeleton)
    return View(x - 0.45 * width, 0.4 * width, x + 0.55 * width, -0.1 * width)


def landscape(terrain: Terrain, frame: View, skeleton: Skeleton) -> list[Shape]:
    left, width = real(frame.left), _width(skeleton)
    return [*_clouds(left, width), *_hills(left, width), *_meadow(terrain, left, width)]


def creature(body: Body, skeleton: Skeleton, poses: list[Pose]) -> list[Shape]:
    shapes: list[Shape] = []
    for index in sorted(range(len(poses)), key=lambda index: not skeleton.bones[index].far):
        bone = skeleton.bones[index]
        for mark in bone.part.marks or _plain_marks(skeleton, index):
            colour = shaded(mark.colour or body.colour, 0.72 if bone.far else 1.0)
            points = [poses[index].place(bone.local(point)).point() for point in mark.points]
            if len(points) == 1:
                shapes.append(Circle(points[0], mark.width / 2, colour))
            elif mark.width:
                shapes.append(Line(*points, width=mark.width, stroke=colour))
            else:
                shapes.append(Polygon(*points, fill=colour))
    return shapes


def _width(skeleton: Skeleton) -> float:
    return 5.6 * max(1.0, skeleton.bones[0].part.centre[1] / 0.6)


def _plain_marks(skeleton: Skeleton, index: int) -> list[Mark]:
    part = skeleton.bones[index].part
    pins = [link.joint.at for link in skeleton.links if index in (link.parent, link.child)]
    ends = pins + [circle.at for circle in part.circles.values()]
    width = min(0.3, 0.08 * part.mass**0.5)
    return [
        *(Mark(points=(part.centre, end), width=width) for end in ends),
        *(Mark(points=(circle.at,), width=2 * circle.radius) for circle in part.circles.values()),
    ]


def _clouds(left: Lanes, width: float) -> Iterator[Shape]:
    unit, drift = width / 5.6, left * 0.1
    spacing = 2.6 * unit
    for place in range(4):
        index = floor(drift / spacing) + place
        seed = Seed(whole(7)).at(index + 1000)
        x = left - drift + index * spacing + seed.uniform(-1.2, -0.4) * unit
        y = seed.uniform(1.65, 2.0) * unit
        for across, up, length, thick in ((0, 0, 0.7, 0.17), (0.2, 0.09, 0.22, 0.22)):
            start = x + across * unit, y + up * unit
            end = start[0] + length * unit, start[1]
            yield Line(start, end, width=thick * unit, stroke="#ffffff", layer=SCENERY)


def _hills(left: Lanes, width: float) -> Iterator[Shape]:
    unit = width / 5.6
    for colour, lag, top, waves in _HILLS:
        ridge = []
        for place in range(33):
            x = left + width * place / 32
            along = (x - lag * left) * (waves / unit)
            ridge.append((x, top * unit * (0.75 + 0.2 * sin(along) + 0.08 * sin(2.3 * along + 1))))
        yield Polygon((left, -width), *ridge, (left + width, -width), fill=colour, layer=SCENERY)


def _meadow(terrain: Terrain, left: Lanes, width: float) -> Iterator[Shape]:
    first = terrain.knot_before(left)
    knots = [terrain.knot(first + place) for place in range(ceil(width / KNOT_SPACING) + 2)]
    for colour, depth in (("#6fae55", 0.0), ("#8a6a4b", 0.09)):
        edge = [(knot.x, knot.y - depth) for knot in knots]
        yield Polygon(
            (knots[0].x, -width), *edge, (knots[-1].x, -width), fill=colour, layer=SCENERY
        )
    for place in range(ceil(width) + 2):
        x = floor(left) + place
        y = terrain.height(x)
        yield Line((x, y - 0.11), (x, y - 0.17), width=0.02, stroke="#f4ead9", layer=SCENERY)
        yield Label((x, y - 0.29), "{} m", x, size=width / 44, fill="#f4ead9", layer=SCENERY)
        root = x + terrain.seed.at(x + 5000).uniform(0.2, 0.8)
        y = terrain.height(root) - 0.01
        tuft = (
            (root - 0.05, y + 0.08),
            (root, y),
            (root, y + 0.11),
            (root, y),
            (root + 0.05, y + 0.08),
        )
        yield Line(*tuft, width=0.016, stroke="#6fae55", layer=SCENERY)
