"""A world's picture: a list of shapes, in the world's own units, painted in order."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, NamedTuple, TypedDict, Unpack

from PIL import ImageColor
from pydantic import AfterValidator

from critterlab.kernel import Number

Point = tuple[Number, Number]

SCENERY = "scenery"  # painted once, however many creatures share the picture
CREATURE = "creature"  # painted for each. Any other layer is an overlay with a switch.


def shaded(colour: str, brightness: float = 1.0) -> str:
    """A CSS colour as #rrggbb."""
    try:
        channels = ImageColor.getrgb(colour)[:3]
    except ValueError:
        raise ValueError(f"is '{colour}', but must be a colour, such as teal or #58a55c.") from None
    return "#" + "".join(f"{round(channel * brightness):02x}" for channel in channels)


Colour = Annotated[str, AfterValidator(shaded)]


class View(NamedTuple):
    """The edges of the picture. Its proportions must not change."""

    left: Number
    top: Number
    right: Number
    bottom: Number


class Style(TypedDict, total=False):
    layer: str
    opacity: Number  # 0 hides the shape


class Shape:
    """Its kind, colour and layer are fixed. Its points, size and opacity may be lane values."""

    kind: ClassVar[str]
    text = ""

    def __init__(
        self, points: Sequence[Point], size: Number, colour: str, **style: Unpack[Style]
    ) -> None:
        self.colour = colour
        self.layer = style.get("layer", CREATURE)
        self.numbers = [style.get("opacity", 1.0), size, *(n for x, y in points for n in (x, y))]


class Circle(Shape):
    kind = "circle"

    def __init__(
        self, centre: Point, radius: Number, fill: str = "black", **style: Unpack[Style]
    ) -> None:
        super().__init__([centre], radius, fill, **style)


class Line(Shape):
    """Through any number of points, with round ends. A width of 0 is a hairline."""

    kind = "line"

    def __init__(
        self, *points: Point, width: Number = 0.0, stroke: str = "black", **style: Unpack[Style]
    ) -> None:
        super().__init__(points, width, stroke, **style)


class Polygon(Shape):
    kind = "polygon"

    def __init__(self, *points: Point, fill: str = "black", **style: Unpack[Style]) -> None:
        super().__init__(points, 0.0, fill, **style)


class Box(Polygon):
    """Upright, between two opposite corners."""

    def __init__(self, a: Point, b: Point, fill: str = "black", **style: Unpack[Style]) -> None:
        super().__init__(a, (b[0], a[1]), b, (a[0], b[1]), fill=fill, **style)


class Label(Shape):
    """Centred text, `size` tall. A "{}" in it shows `value`, rounded to a whole number."""

    kind = "label"

    def __init__(
        self,
        centre: Point,
        text: str,
        value: Number = 0.0,
        *,
        size: Number,
        fill: str = "black",
        **style: Unpack[Style],
    ) -> None:
        super().__init__([centre], size, fill, **style)
        self.text = text
        self.numbers.append(value)
