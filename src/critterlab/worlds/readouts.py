"""The standard things to read from a state, each as `(world, state) -> numbers by name`."""

from typing import Any

from critterlab.kernel import Lanes, Number
from critterlab.worlds.world import AnyControlled, AnyWorld


def senses(world: AnyControlled, state: Any) -> dict[str, Lanes]:
    return world.sense(state)


def measures(world: AnyControlled, state: Any) -> dict[str, Lanes]:
    return world.measures(state)


def variables(world: AnyWorld, state: Any) -> dict[str, Lanes]:
    return world.variables(state)


def sense_spots(world: AnyControlled, state: Any) -> dict[str, Number]:
    spots = world.sense_spots(state).items()
    return {f"{name}.{axis}": n for name, spot in spots for axis, n in zip("xy", spot, strict=True)}


def picture(world: AnyWorld, state: Any) -> dict[str, Number]:
    """The view's four edges, then the numbers of each shape."""
    numbers = [*world.view(state), *(n for shape in world.draw(state) for n in shape.numbers)]
    return {str(place): number for place, number in enumerate(numbers)}
