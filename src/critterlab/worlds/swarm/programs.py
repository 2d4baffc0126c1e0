"""A swarm as kernel programs, which take any number of birds. Clips and pages run these alone.

A flock is one row of floats. Each bird in turn has x, y, vx, vy, and then the x and y of each
rule's push on it at that moment. Programs take (rows, live settings, then what they read).
"""

from collections.abc import Callable
from operator import add
from typing import Any

import numpy as np

from critterlab.kernel import (
    FLOAT,
    WHOLE,
    Access,
    Lanes,
    Layout,
    Memory,
    Program,
    Seed,
    choose,
    hypot,
    real,
    repeat,
    where,
    whole,
)
from critterlab.physics.plane import Vector
from critterlab.worlds import readouts
from critterlab.worlds.programs import with_live
from critterlab.worlds.swarm.world import Bird, Swarm
from critterlab.worlds.world import Action

STILL = Vector.of(0.0, 0.0)
BIRD = Layout(Bird(STILL, STILL))
_ALONE = (Access.UPDATE, Access.TABLE)
_ONE_INPUT = (*_ALONE, Access.READ)


class SwarmPrograms:
    def __init__(self, world: Swarm) -> None:
        self.world = world
        live = world.live_settings()
        self.identity = type(world), world.model_dump_json(exclude={*live, "birds", "steps"})
        self.parameters = np.array([getattr(world, name) for name in live], np.float32)
        pushes = (f"{rule}_{axis}" for rule in world.rules for axis in "xy")
        self.columns = ("x", "y", "vx", "vy", *pushes)

    def begin(self) -> Program:
        """Course seeds -> flocks. A larger flock starts with the birds of a smaller one."""

        def body(row: Memory, parameters: Memory, course: Memory) -> None:
            flock, seed = _Flock(self, row, parameters), Seed(course.read(0, WHOLE))
            flock.place(lambda index: flock.world.reset(seed.at(index)))
            flock.feel()

        return Program(body, _ONE_INPUT)

    def feel(self) -> Program:
        """Works the pushes out again, for birds or settings that the caller has changed."""
        return Program(lambda row, parameters: _Flock(self, row, parameters).feel(), _ALONE)

    def feel_apart(self) -> Program:
        """As `feel`, with a lane for each bird. It reads a copy of its flock, and its number."""

        def body(row: Memory, parameters: Memory, table: Memory, number: Memory) -> None:
            flock, own = _Flock(self, table, parameters), number.read(0, WHOLE)

            def other(index: Lanes) -> Bird:  # two shared reads are far cheaper than one a lane
                return choose(index < own, flock.bird(index), flock.bird(index + 1))

            pushes = pushes_on(flock.world, row.unpack(BIRD), flock.count - 1, other)
            row.write(len(BIRD), _numbers(pushes))

        return Program(body, (*_ALONE, Access.TABLE, Access.READ))

    def advance(self) -> Program:
        """One tick by the rules."""

        def body(row: Memory, parameters: Memory) -> None:
            flock = _Flock(self, row, parameters)
            flock.place(lambda index: pushed(flock.world, flock.bird(index), flock.pushes(index)))
            flock.feel()

        return Program(body, _ALONE)

    def steer(self) -> Program:
        """One tick by a model's guesses: each bird's change of velocity, per unit of time."""

        def body(row: Memory, parameters: Memory, guesses: Memory) -> None:
            flock = _Flock(self, row, parameters)

            def steered(index: Lanes) -> Bird:
                bird, guess = flock.bird(index), Vector(*guesses.window(index * 2, [FLOAT] * 2))
                return flock.world.glide(bird, bird.velocity + guess * flock.world.tick)

            flock.place(steered)
            flock.feel()

        return Program(body, _ONE_INPUT)

    def measure(self) -> Program:
        """Flocks -> heading together, mean speed, and mean distance to the nearest neighbour."""

        def body(out: Memory, parameters: Memory, row: Memory) -> None:
            flock = _Flock(self, row, parameters)

            def tally(index: Lanes, sums: tuple[Vector, Lanes, Lanes]) -> Any:
                velocity = flock.bird(index).velocity
                speed = hypot(*velocity.point())
                heading = velocity * where(speed > 0, 1 / speed, 0.0)
                return sums[0] + heading, sums[1] + speed, sums[2] + flock.nearest(index)

            heading, speed, spacing = repeat(flock.count, tally, (STILL, real(0), real(0)))
            out.write(0, [each / flock.count for each in (hypot(*heading.point()), speed, spacing)])

        return Program(body, _ONE_INPUT)

    def picture(self) -> Program:
        """Birds, one to a row -> the picture of each."""

        def body(out: Memory, parameters: Memory, bird: Memory) -> None:
            numbers = readouts.picture(self.live(parameters), bird.unpack(BIRD))
            out.write(0, map(real, numbers.values()))

        return Program(body, _ONE_INPUT)

    def live(self, parameters: Memory) -> Swarm:
        world: Swarm = with_live(self.world, parameters.window(0, [FLOAT] * len(self.parameters)))
        return world


def pushes_on(
    world: Swarm, bird: Bird, count: int | Lanes, neighbour: Callable[[Lanes], Bird]
) -> list[Vector]:
    """Each rule's push on a bird, from neighbours 0 to `count` - 1."""
    sums = Layout(world.hear(STILL, STILL))

    def listen(index: Lanes, totals: list[Lanes]) -> list[Lanes]:
        other = neighbour(index)
        heard = world.hear(world.gap(bird, other), other.velocity)
        return list(map(add, totals, sums.flatten(heard)))

    pushes = world.pushes(bird, sums.build(repeat(count, listen, [real(0)] * len(sums))))
    return [pushes[rule] for rule in world.rules]


def pushed(world: Swarm, bird: Bird, pushes: list[Vector]) -> Bird:
    total = sum(pushes, STILL)
    return world.step(bird, Action(x=total.x, y=total.y))


def _numbers(pushes: list[Vector]) -> list[Lanes]:
    return [number for push in pushes for number in push.point()]


class _Flock:
    """One lane's row, as birds."""

    def __init__(self, programs: SwarmPrograms, row: Memory, parameters: Memory) -> None:
        self.world, self._row, self._stride = programs.live(parameters), row, len(programs.columns)
        self.count = whole(row.size / self._stride + 0.5)

    def bird(self, index: Lanes) -> Bird:
        return BIRD.build(self._row.window(index * self._stride, BIRD.kinds.values()))

    def pushes(self, index: Lanes) -> list[Vector]:
        start = index * self._stride + len(BIRD)
        numbers = self._row.window(start, [FLOAT] * (self._stride - len(BIRD)))
        return list(map(Vector, numbers[::2], numbers[1::2]))

    def place(self, make: Callable[[Lanes], Bird]) -> None:
        self._write(0, lambda index: BIRD.flatten(make(index)))

    def feel(self) -> None:
        def felt(index: Lanes) -> list[Lanes]:
            pushes = pushes_on(self.world, self.bird(index), self.count - 1, self._others(index))
            return _numbers(pushes)

        self._write(len(BIRD), felt)

    def nearest(self, index: Lanes) -> Lanes:
        bird, others = self.bird(index), self._others(index)

        def closer(other: Lanes, least: Lanes) -> Lanes:
            distance = hypot(*self.world.gap(bird, others(other)).point())
            return where(least < distance, least, distance)

        return repeat(self.count - 1, closer, real(self.world.size))

    def _others(self, index: Lanes) -> Callable[[Lanes], Bird]:
        return lambda other: self.bird(other + whole(other >= index))

    def _write(self, column: int, numbers: Callable[[Lanes], list[Lanes]]) -> None:
        def turn(index: Lanes, _: None) -> None:
            self._row.write(index * self._stride + column, numbers(index))

        repeat(self.count, turn, None)
