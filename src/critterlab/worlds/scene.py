"""What does not change in a world's picture. With a frame's numbers, it is all a painter needs."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from critterlab.errors import CritterlabError
from critterlab.worlds.programs import Programs
from critterlab.worlds.shapes import Shape, View, shaded


@dataclass(frozen=True)
class Stroke:
    """One shape. Its numbers are `frame[start:stop]`: opacity, size, x and y of each point."""

    kind: str
    colour: str
    layer: str
    text: str
    start: int
    stop: int


@dataclass(frozen=True)
class Scene:
    background: str
    strokes: list[Stroke]

    @staticmethod
    def of(programs: Programs) -> "Scene":
        shapes = programs.example(lambda world, state: world.draw(state))
        return Scene.of_shapes(programs.world.background, shapes)

    @staticmethod
    def of_shapes(background: str, shapes: Sequence[Shape]) -> "Scene":
        strokes, start = [], len(View._fields)
        for shape in shapes:
            stop = start + len(shape.numbers)
            strokes.append(
                Stroke(shape.kind, _hex(shape.colour), shape.layer, shape.text, start, stop)
            )
            start = stop
        return Scene(_hex(background), strokes)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def _hex(colour: str) -> str:
    try:
        return shaded(colour)
    except ValueError as error:
        raise CritterlabError(f"A colour in the world's picture {error}") from None
