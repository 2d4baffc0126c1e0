"""A body file with its pairs written out, and its points moved into each part's own frame."""

from dataclasses import dataclass
from math import dist

from critterlab.physics import Disc, Inertia, Vector
from critterlab.worlds.walker.body import Body, Joint, Part, Point

FAR, NEAR = "left", "right"  # as the reader sees a creature that faces right


@dataclass(frozen=True)
class Bone:
    name: str
    part: Part
    far: bool

    def local(self, point: Point) -> Vector:
        return Vector.of(point[0] - self.part.centre[0], point[1] - self.part.centre[1])


@dataclass(frozen=True)
class Link:
    name: str
    joint: Joint
    parent: int
    child: int


class Skeleton:
    def __init__(self, body: Body) -> None:
        self.bones = [
            Bone(_sided(name, side), part, side == FAR)
            for name, part in body.parts.items()
            for side in _sides(part)
        ]
        place = {bone.name: index for index, bone in enumerate(self.bones)}
        # Left and right alternate, so that the processor can solve both legs at once.
        self.links = [
            Link(
                _sided(name, side),
                joint,
                place[_sided(joint.parent, side if body.parts[joint.parent].paired else "")],
                place[_sided(joint.child, side)],
            )
            for name, joint in body.joints.items()
            for side in _sides(body.parts[joint.child])
        ]
        self.inertias = [Inertia(1 / b.part.mass, 1 / b.part.inertia) for b in self.bones]
        self.feet, self.sore_spots = self._discs(fall=False), self._discs(fall=True)
        self.props = self._props()
        self.reach = self._reach(0, self.bones[0].part.centre)
        circles = [circle for part in body.parts.values() for circle in part.circles.values()]
        self.lowest = min(circle.at[1] - circle.radius for circle in circles)

    def _discs(self, *, fall: bool) -> list[Disc]:
        found = [
            (rank, Disc(index, bone.local(circle.at), circle.radius))
            for index, bone in enumerate(self.bones)
            for rank, circle in enumerate(bone.part.circles.values())
            if circle.fall == fall
        ]
        return [disc for _, disc in sorted(found, key=lambda pair: pair[0])]

    def _props(self) -> list[Disc]:
        return [
            Disc(index, bone.local(circle.at), circle.radius)
            for index, bone in enumerate(self.bones)
            for circle in bone.part.circles.values()
            if circle.prop
        ]

    def _reach(self, bone: int, start: Point) -> float:
        """How far from `start`, on this bone, any circle can ever be."""
        own = [dist(start, circle.at) for circle in self.bones[bone].part.circles.values()]
        beyond = [
            dist(start, link.joint.at) + self._reach(link.child, link.joint.at)
            for link in self.links
            if link.parent == bone
        ]
        return max(own + beyond, default=0.0)


def _sides(part: Part) -> tuple[str, ...]:
    return (FAR, NEAR) if part.paired else ("",)


def _sided(name: str, side: str) -> str:
    return f"{side}_{name}" if side else name
