"""What a swarm is: a world whose state is one bird, and rules for what its neighbours do to it."""

from abc import abstractmethod
from math import tau
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import Field, model_validator

from critterlab.kernel import Lanes, Number, Seed, clip, floor, hypot, sincos, where
from critterlab.physics.plane import Vector
from critterlab.worlds.clips import Clips, require_room
from critterlab.worlds.courses import Courses
from critterlab.worlds.shapes import Polygon, Shape, View
from critterlab.worlds.world import MAX_STEPS, Action, Live, World

MAX_BIRDS = 20_000


class Bird(NamedTuple):
    position: Vector
    velocity: Vector


class Swarm(World[Bird]):
    """Birds in a square sky that wraps. A subclass gives the rules, in `hear` and `pushes`."""

    fps: ClassVar[float] = 60
    rules: ClassVar[tuple[str, ...]]
    """The names of the pushes."""

    steps: int = Field(500, ge=1, le=MAX_STEPS)
    """The ticks in one clip."""
    birds: int = Field(12, ge=1, le=MAX_BIRDS)
    """How many birds fly."""
    size: float = Field(100.0, gt=0, le=1e5)
    """The side of the sky."""
    tick: float = Field(0.1, gt=0, le=10)
    """The time that one tick takes."""
    min_speed: Annotated[float, Live(0, 5)] = Field(1.0, ge=0)
    """No bird flies slower."""
    max_speed: Annotated[float, Live(1, 10)] = Field(5.0, gt=0, le=1e4)
    """No bird flies faster."""

    @model_validator(mode="after")
    def _speeds_are_in_order(self) -> Self:
        if self.min_speed > self.max_speed:
            raise ValueError(f"has min_speed {self.min_speed} above max_speed {self.max_speed}.")
        return self

    @abstractmethod
    def hear(self, gap: Vector, velocity: Vector) -> Any:
        """What one neighbour adds to a bird's sums: any nest of lane values."""

    @abstractmethod
    def pushes(self, bird: Bird, heard: Any) -> dict[str, Vector]:
        """Each rule's push on a bird, from the sums over its neighbours."""

    def reset(self, seed: Seed) -> Bird:
        position = Vector(seed.uniform(0.0, self.size), seed.uniform(0.0, self.size))
        sin, cos = sincos(seed.uniform(0.0, tau))
        return Bird(position, Vector(cos, sin) * seed.uniform(self.min_speed, self.max_speed))

    def step(self, state: Bird, action: Action) -> Bird:
        """`action` holds the sum of the pushes, as `x` and `y`."""
        push = Vector.of(action.get("x", 0.0), action.get("y", 0.0))
        velocity = state.velocity + push * self.tick
        speed = hypot(*velocity.point())
        limited = where(speed > 0, clip(speed, self.min_speed, self.max_speed) / speed, 0.0)
        return self.glide(state, velocity * limited)

    def glide(self, bird: Bird, velocity: Vector) -> Bird:
        """One tick at `velocity`, with no speed limit: all the help that a model gets."""
        x, y = (bird.position + velocity * self.tick).point()
        return Bird(Vector(x % self.size, y % self.size), velocity)

    def gap(self, bird: Bird, other: Bird) -> Vector:
        """From a bird to another, the short way round."""

        def shortest(along: Lanes) -> Lanes:
            return along - floor(along * (1 / self.size) + 0.5) * self.size

        return Vector(*map(shortest, (other.position - bird.position).point()))

    def variables(self, state: Bird) -> dict[str, Lanes]:
        numbers = (*state.position.point(), *state.velocity.point())
        return dict(zip(("x", "y", "vx", "vy"), numbers, strict=True))

    def view(self, state: Bird) -> View:
        return View(left=0, top=0, right=self.size, bottom=self.size)

    def draw(self, state: Bird) -> list[Shape]:
        ahead = state.velocity * (self.size / 44 / (hypot(*state.velocity.point()) + 1e-9))

        def at(forward: Number, left: Number) -> tuple[Lanes, Lanes]:
            return (state.position + ahead * forward + ahead.turned_left() * left).point()

        return [Polygon(at(1, 0), at(-0.8, 0.7), at(-0.35, 0), at(-0.8, -0.7), fill="#26343f")]

    def record(self, courses: Courses, ticks: int, threads: int = 1) -> Clips:
        from critterlab.worlds.swarm.sky import Sky

        sky = Sky(self, threads=threads)
        require_room(len(courses), ticks + 1, self.birds * len(sky.columns))
        return sky.clips(courses, sky.record(sky.begin(courses), ticks))
