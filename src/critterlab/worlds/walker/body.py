"""The body file. Metres, kilograms and radians; y is up; every point is in the rest pose."""

from math import tau
from typing import Annotated, Self

from pydantic import Field, model_validator

from critterlab.errors import suggestion
from critterlab.settings import Name, Settings
from critterlab.worlds.shapes import Colour

MAX_PARTS = 64
MAX_CIRCLES = 16
LEAST_RANGE = 0.001  # rad

Coordinate = Annotated[float, Field(ge=-10, le=10)]
Point = tuple[Coordinate, Coordinate]
Amount = Annotated[float, Field(ge=1e-9, le=1e9)]


class Touch(Settings):
    """A circle that meets the ground."""

    at: Point
    """Its centre."""
    radius: float = Field(gt=0, le=10)
    """In metres."""
    fall: bool = False
    """A touch here ends the episode as a fall."""
    prop: bool = False
    """Time on this circle is reported as `propped`: for the frog, it is the front foot."""


class Mark(Settings):
    """Paint: one point is a dot, several are a stroke, and with no width they are a polygon."""

    points: tuple[Point, ...] = Field(min_length=1, max_length=64)
    """Each as [x, y]."""
    width: float = Field(0, ge=0)
    """Of the dot or the stroke, in metres."""
    colour: Colour | None = None
    """By default, the body's."""


class Part(Settings):
    mass: Amount
    """In kilograms."""
    inertia: Amount
    """About its centre, in kg m²."""
    centre: Point
    """Of its mass."""
    paired: bool = False
    """There are two of it, left and right, and two of the joint that holds it."""
    feels: bool = False
    """The brain senses whether it touches the ground."""
    circles: dict[str, Touch] = Field({}, max_length=MAX_CIRCLES)
    """What meets the ground, by name."""
    marks: tuple[Mark, ...] = Field((), max_length=64)
    """How it looks. Without any, it is drawn from its joints and circles."""


class Joint(Settings):
    parent: Name
    """The part nearer the torso."""
    child: Name
    """The part that it holds."""
    at: Point
    """Where its pin is."""
    range: tuple[float, float]
    """The child's least and greatest angle from rest, in radians anticlockwise."""
    torque: Amount
    """The most that its motor gives, in N m."""

    @model_validator(mode="after")
    def _range_can_turn(self) -> Self:
        lower, upper = self.range
        if max(abs(lower), abs(upper)) > tau:
            raise ValueError(f"has the range {[lower, upper]}. Use radians: a whole turn is 6.28.")
        if upper - lower < LEAST_RANGE:
            raise ValueError(
                f"has the range {[lower, upper]}. Put the smaller angle first, "
                f"and keep them at least {LEAST_RANGE} apart."
            )
        return self


class Body(Settings):
    """A tree of parts. The first is the torso, whose distance counts."""

    description: str = ""
    """One line, for `critterlab list`."""
    colour: Colour = "#58a55c"
    """A CSS colour."""
    parts: dict[str, Part] = Field(min_length=2, max_length=MAX_PARTS)
    """By name. The first is the torso."""
    joints: dict[str, Joint] = Field(max_length=MAX_PARTS)
    """By name. Each part but the torso is the child of one."""

    @property
    def torso(self) -> str:
        return next(iter(self.parts))

    @model_validator(mode="after")
    def _is_a_tree(self) -> Self:
        if self.parts[self.torso].paired:
            raise ValueError(f"pairs its first part, '{self.torso}', but there is only one torso.")
        parents: dict[str, str] = {}
        for name, joint in self.joints.items():
            self._check_ends(name, joint)
            if joint.child in parents or joint.child == self.torso:
                raise ValueError(
                    f"has a loop of joints: '{name}' holds '{joint.child}', which is the torso or "
                    "has a parent already. Each other part must be the child of one joint."
                )
            parents[joint.child] = joint.parent
        for name in self.parts:
            chain = [name]
            while (part := chain[-1]) != self.torso:
                if part not in parents:
                    raise ValueError(f"has a loose part, '{part}'. Make it the child of a joint.")
                if parents[part] in chain:
                    raise ValueError(f"has a loop of joints through {', '.join(chain)}. Cut one.")
                chain.append(parents[part])
        if not any(part.circles for part in self.parts.values()):
            raise ValueError("has no circles, so it would drop through the ground. Add a foot.")
        return self

    def _check_ends(self, name: str, joint: Joint) -> None:
        for end in (joint.parent, joint.child):
            if end not in self.parts:
                hint = suggestion(end, self.parts)
                raise ValueError(f"has no part '{end}', which joint '{name}' names. {hint}")
        if self.parts[joint.parent].paired and not self.parts[joint.child].paired:
            raise ValueError(f"hangs '{joint.child}' from a paired part. Pair it too.")
