"""Flappy: the brain's one output is added to the bird's upward acceleration."""

from functools import cached_property
from math import ceil
from typing import Annotated, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from critterlab.kernel import Lanes, Seed, choose, clip, constant, floor, maximum, minimum, where
from critterlab.worlds.flappy import picture, pipes
from critterlab.worlds.flappy.last_pipe import last_pipe_remarks
from critterlab.worlds.flappy.pipes import BIRD_RADIUS, BIRD_X, NOWHERE, Pipe, Ray
from critterlab.worlds.shapes import Point, Shape, View
from critterlab.worlds.world import MAX_STEPS, Action, Controlled, Live, Measures

PIPES_SEEN = 4
LOWEST = 285  # px: the floor stops the bird, and does not kill it
NEAR_MISS = 30.0  # px from the bird's centre
_EDGE_RISK = 0.05
_TOUCHABLE = BIRD_X + BIRD_RADIUS  # a pipe is reached once its left edge is here


class State(NamedTuple):
    course: Seed
    scrolled: Lanes  # px, for the frame that comes next
    y: Lanes
    speed: Lanes  # downwards
    acceleration: Lanes  # upwards
    behind: Pipe  # out of the rays' sight, but still on the screen
    ahead: list[Pipe]
    passed: Lanes  # the index of the first pipe ahead
    crashed: Lanes
    risk: Lanes


class Flappy(Controlled[State]):
    """A bird that must pass every pipe of a long course."""

    background = picture.SKY
    headline = ("pipes", "pipes")

    steps: int = Field(20_000, ge=400, le=MAX_STEPS)
    """The course's length, in frames and in pixels."""
    rays: int = Field(7, ge=1, le=64)
    """How many rays the bird sees with."""
    field_of_view: float = Field(250, gt=0, le=360)
    """Degrees. The first ray points half of this above straight ahead."""
    ray_range: float = Field(300, ge=10, le=1000)
    """How far a ray reaches, in pixels."""
    difficulty: float = Field(1, ge=0.25, le=2)
    """The distance from pipe to pipe is divided by this."""
    gap: Annotated[float, Live(40, 140)] = Field(80, gt=0, le=300)
    """The height of a pipe's opening, in pixels."""
    downward_flap: Annotated[bool, Live()] = True
    """Without it, a negative output counts as 0."""
    sense_speed: Annotated[bool, Live()] = True
    """Without it, that input is 0."""
    sense_acceleration: Annotated[bool, Live()] = True
    """Without it, that input is 0."""
    scoring: Literal["pipes", "frames"] = "frames"
    """What is counted: the pipes reached, or the frames survived."""
    risk_cost: float = Field(0, ge=0)
    """What a unit of `risk` costs. Near misses, wide misses, the floor and the ceiling add it."""

    @cached_property
    def fan(self) -> list[Ray]:
        apart = (self.field_of_view + 1) / self.rays
        return [Ray(k * apart - self.field_of_view / 2, self.ray_range) for k in range(self.rays)]

    def actions(self) -> tuple[str, ...]:
        return ("flap",)

    def reset(self, seed: Seed) -> State:
        zero, scrolled = constant(0.0), constant(1.0)
        first = Pipe(pipes.FIRST_PIPE - scrolled, pipes.gap_centre(seed.at(0), 129))
        state = State(
            course=seed,
            scrolled=scrolled,
            y=constant(100.0),
            speed=zero,
            acceleration=zero,
            behind=Pipe(constant(-NOWHERE), zero),
            ahead=[first],
            passed=zero,
            crashed=constant(False),
            risk=zero,
        )
        return state._replace(ahead=self._pipes(state, PIPES_SEEN))

    def sense(self, state: State) -> dict[str, Lanes]:
        readings = {
            _name(index, ray): ray.reading(state.y, self._within(state, ray.farthest_x), self.gap)
            for index, ray in enumerate(self.fan)
        }
        return readings | {
            "speed": where(self.sense_speed, state.speed * (1 / 3), 0.0),
            "acceleration": where(self.sense_acceleration, state.acceleration * (1 / 3), 0.0),
        }

    def step(self, state: State, action: Action) -> State:
        flap = where(self.downward_flap, action.flap, maximum(action.flap, 0.0))
        acceleration = maximum(state.acceleration + flap - 0.001, -1.0)
        speed = clip(state.speed - acceleration, -2.0, 3.0)
        y = clip(state.y + speed, 0.0, LOWEST)

        clearance = constant(NEAR_MISS**2)
        for pipe in self._within(state, BIRD_X + NEAR_MISS):
            clearance = minimum(clearance, pipe.clearance_squared(y, self.gap))
        danger = (NEAR_MISS**2 - clearance) * (1 / (NEAR_MISS**2 - BIRD_RADIUS**2))
        risk = state.risk + danger**4 + where((y == 0) | (y == LOWEST), _EDGE_RISK, 0.0)
        crashed = clearance <= BIRD_RADIUS**2
        flown = state._replace(
            y=y, speed=speed, acceleration=acceleration, crashed=crashed, risk=risk
        )
        return self._scrolled(flown, where(crashed, 0.0, 1.0))

    def ended(self, state: State) -> dict[str, Lanes]:
        return {"crashed": state.crashed}

    def measures(self, state: State) -> dict[str, Lanes]:
        reached = [pipe.left <= _TOUCHABLE for pipe in state.ahead]
        on_last, miss = constant(False), constant(0.0)
        for is_reached, pipe in zip(reached, state.ahead, strict=True):
            miss = where(is_reached & state.crashed, abs(state.y - pipe.centre), miss)
        for is_reached, following in zip(reached, state.ahead[1:], strict=False):
            on_last |= is_reached & (following.left > NOWHERE / 2)
        return {
            "pipes": state.passed + sum(reached),
            # Without the miss, birds that all hit the first pipe tie, and a search cannot start.
            "risk": state.risk + miss / NEAR_MISS,
            "crashed_on_last_pipe": state.crashed & on_last,
        }

    def score(self, measures: Measures) -> NDArray[np.float64]:
        earned = measures["pipes"] if self.scoring == "pipes" else measures["steps"]
        return earned - self.risk_cost * measures["risk"]

    def remarks(self, measures: Measures) -> list[str]:
        return last_pipe_remarks(measures)

    def variables(self, state: State) -> dict[str, Lanes]:
        found = {"y": state.y, "velocity": state.speed, "lift": state.acceleration}
        for number, pipe in enumerate(state.ahead, start=1):
            exists = pipe.left < NOWHERE / 2
            found[f"pipe_{number}_left"] = where(exists, pipe.left, np.nan)
            found[f"pipe_{number}_gap_top"] = where(exists, pipe.centre - self.gap / 2, np.nan)
            found[f"pipe_{number}_gap_bottom"] = where(exists, pipe.centre + self.gap / 2, np.nan)
        return found

    def keys(self) -> dict[str, str]:
        return {"flap": "Space"}

    def steer(self, state: State, held: dict[str, Lanes]) -> dict[str, Lanes]:
        """People cannot fly by changes of acceleration, so the key chooses an acceleration."""
        return {"flap": where(held["flap"], 0.3, -0.1) - state.acceleration}

    def sense_spots(self, state: State) -> dict[str, Point]:
        ends = zip(self.sense(state).items(), self.fan, strict=False)
        return {
            name: (ray.direction[0] * (1 - reading), ray.direction[1] * (1 - reading))
            for (name, reading), ray in ends
        }

    def view(self, state: State) -> View:
        return View(0, 0, pipes.FIELD_WIDTH, pipes.FIELD_HEIGHT)

    def draw(self, state: State) -> list[Shape]:
        on_screen = ceil((pipes.FIELD_WIDTH - pipes.LAST_SEEN) / self._closest)
        shown = [state.behind, *self._pipes(state, on_screen)]
        readings = list(self.sense(state).values())
        return [
            *picture.scenery(state.scrolled, shown, self.gap),
            *picture.rays(state.y, zip(self.fan, readings, strict=False)),
            *picture.bird(state.y, state.speed, state.scrolled, state.crashed),
            *picture.hit_boxes(state.y, state.ahead, self.gap),
        ]

    @property
    def _closest(self) -> int:
        return int(pipes.CLOSEST / self.difficulty)

    def _within(self, state: State, x: float) -> list[Pipe]:
        """Leaves out the pipes that can never stand this far left, which saves half the work."""
        return state.ahead[: int((x - pipes.LAST_SEEN) // self._closest) + 1]

    def _pipes(self, state: State, count: int) -> list[Pipe]:
        """The pipes ahead, and as many more as make `count`."""
        found = list(state.ahead)
        while len(found) < count:
            last, index = found[-1], state.passed + len(found)
            draws = state.course.at(index)
            left = last.left + floor(pipes.spacing(draws, index - 1) / self.difficulty)
            exists = left + state.scrolled < self.steps
            found.append(Pipe(where(exists, left, NOWHERE), pipes.gap_centre(draws, last.centre)))
        return found

    def _scrolled(self, state: State, by: Lanes) -> State:
        behind, *ahead = (
            pipe._replace(left=pipe.left - by)
            for pipe in (state.behind, *self._pipes(state, PIPES_SEEN + 1))
        )
        gone = ahead[0].left < pipes.LAST_SEEN
        return state._replace(
            scrolled=state.scrolled + by,
            behind=choose(gone, ahead[0], behind),
            ahead=choose(gone, ahead[1:], ahead[:-1]),
            passed=state.passed + gone,
        )


def _name(index: int, ray: Ray) -> str:
    return f"ray_{index}_{'up' if ray.degrees < 0 else 'down'}_{abs(ray.degrees):.0f}"
