"""The walker: each output of the brain is an angle that one joint's motor drives towards."""

from functools import cached_property
from math import ceil, tau
from typing import Annotated, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from critterlab.kernel import Lanes, Seed, choose, clip, constant, floor, real, sincos, where
from critterlab.physics import Disc, Hinge, Mechanism, Motion, Patch, Pose, Terrain, Vector
from critterlab.settings import find_toml, read_toml
from critterlab.worlds.courses import SPLIT_SIZE, Split
from critterlab.worlds.shapes import Shape, View
from critterlab.worlds.walker import picture
from critterlab.worlds.walker.body import Body
from critterlab.worlds.walker.skeleton import Link, Skeleton
from critterlab.worlds.walker.variation import SPECIFIED, Variation
from critterlab.worlds.world import Action, Controlled, Live, Measures

DT = 1 / 60  # s
DROP = 0.01  # m above the ground at the start
STALL_CHECK = 6  # steps from one look at the stall rule to the next
TOUCH = 0.003  # m: a circle nearer than this is touching
TEMPO = "tempo"


class Tally(NamedTuple):
    work: Lanes  # J
    air_steps: Lanes
    air_distance: Lanes  # m
    flights: Lanes
    prop_steps: Lanes
    was_airborne: Lanes


class State(NamedTuple):
    course: Seed
    steps: Lanes
    phase: Lanes  # of the clock, in turns
    poses: list[Pose]
    motion: Motion
    trail: list[Lanes]  # the torso's x at each stall check within the window, oldest first
    tally: Tally


class Walker(Controlled[State]):
    """A jointed body that must cover ground."""

    background = picture.SKY
    headline = ("distance", "m")
    includes = {"body": ("bodies", Body)}  # noqa: RUF012

    body: Body = Field(default_factory=lambda: Body(**read_toml(find_toml("frog", "bodies"))))
    """A shipped body's name, or a body file."""
    gravity: Annotated[float, Live(1, 20)] = Field(10, ge=0, le=1000)
    """m/s², downwards."""
    friction: Annotated[float, Live(0, 2)] = Field(0.9, ge=0, le=100)
    """Between the feet and the ground."""
    roughness: Annotated[float, Live(0, 0.4)] = Field(0.1, ge=0, le=1)
    """The ground's knots lie within this many metres of level."""
    motor_gain: float = Field(20, gt=0, le=1000)
    """A motor's speed for each radian from its target."""
    motor_speed: float = Field(20, gt=0, le=1000)
    """A motor's top speed, in rad/s."""
    clock: Annotated[float, Live(0, 4)] = Field(1.5, ge=0, le=30)
    """The beat that the brain senses, in Hz."""
    evolve_clock: bool = False
    """The brain has one more output, which sets the beat anywhere from 0 to twice `clock`."""
    senses: Literal["all", "no_balance", "clock"] = "all"
    """All of them; all but tilt and spin; or only the clock, which makes the gait open-loop."""
    variation: float = Field(0, ge=0, le=3)
    """At 1, courses differ in motors by 20%, friction by 30%, gravity by 8%, stops by 0.05 rad."""
    late_landings: float = Field(0, ge=0, le=1)
    """The share of courses on which feet land as in Box2D, with no sight of the ground ahead."""
    varied_courses: Literal["training", "all"] = "training"
    """Where those two apply. Every other course has exactly the specified physics."""
    stall_seconds: float = Field(2, ge=0, le=10)
    """An episode stalls if this long passes with too little progress. 0 turns the rule off."""
    stall_distance: float = Field(0.5, ge=0)
    """The progress, in metres, that avoids a stall."""
    scoring: Literal["distance", "survival", "penalty", "airborne"] = "survival"
    """Distance alone; times the share of time survived; less a penalty; or in the air only."""
    fall_penalty: float = Field(10, ge=0)
    """What a fall costs under the `penalty` rule."""
    energy_cost: float = Field(0.002, ge=0)
    """What each joule of motor work costs."""

    @cached_property
    def skeleton(self) -> Skeleton:
        return Skeleton(self.body)

    def actions(self) -> tuple[str, ...]:
        joints = tuple(link.name for link in self.skeleton.links)
        return (*joints, TEMPO) if self.evolve_clock else joints

    def reset(self, seed: Seed) -> State:
        skeleton, zero = self.skeleton, constant(0.0)
        lift = Vector.of(0, DROP - skeleton.lowest)
        poses = [Pose(Vector.of(*bone.part.centre) + lift, zero) for bone in skeleton.bones]
        return State(
            course=seed,
            steps=zero,
            phase=zero,
            poses=poses,
            motion=Motion.at_rest(len(poses), len(skeleton.links), len(skeleton.feet)),
            trail=[constant(-np.inf)] * ceil(self.stall_seconds * (self.fps / STALL_CHECK)),
            tally=Tally(zero, zero, zero, zero, zero, was_airborne=constant(True)),
        )

    def sense(self, state: State) -> dict[str, Lanes]:
        senses = {} if self.senses == "clock" else self._feelings(state)
        if self.senses == "no_balance":
            del senses["tilt"], senses["spin"]
        senses["clock_sin"], senses["clock_cos"] = sincos(state.phase * tau)
        return senses

    def step(self, state: State, action: Action) -> State:
        skeleton, varied = self.skeleton, self._variation(state.course)
        hinges = [
            self._hinge(link, state.poses, action[link.name], varied) for link in skeleton.links
        ]
        gravity, friction = self.gravity * varied.gravity, self.friction * varied.friction
        mechanism = Mechanism(
            skeleton.inertias, hinges, skeleton.feet, gravity, friction, varied.lands_late
        )
        poses, motion = mechanism.step(state.poses, state.motion, self._ground(state), DT)
        trail = [*state.trail, state.poses[0].position.x][1:]
        beat = self.clock * (1 + action[TEMPO]) if self.evolve_clock else self.clock
        phase = state.phase + beat * DT
        return state._replace(
            steps=state.steps + 1,
            phase=phase - floor(phase),
            poses=poses,
            motion=motion,
            trail=choose(state.steps % STALL_CHECK == 0, trail, state.trail),
            tally=self._tally(state, poses, motion),
        )

    def ended(self, state: State) -> dict[str, Lanes]:
        stalled = constant(False)
        if state.trail:
            progress = state.poses[0].position.x - state.trail[0]
            stalled = (state.steps % STALL_CHECK == 0) & (progress < self.stall_distance)
        return {"fell": self._touching(state, self.skeleton.sore_spots, 0.0), "stalled": stalled}

    def measures(self, state: State) -> dict[str, Lanes]:
        tally, steps = state.tally, where(state.steps > 0, state.steps, 1.0)
        return {
            "distance": self._distance(state),
            "air_distance": tally.air_distance,
            "airborne": tally.air_steps / steps,
            "flights": tally.flights,
            "propped": tally.prop_steps / steps,
            "work": tally.work,
        }

    def score(self, measures: Measures) -> NDArray[np.float64]:
        survival = measures["steps"] / self.steps
        earned = {
            "distance": measures["distance"],
            "survival": measures["distance"] * survival,
            "penalty": measures["distance"] - self.fall_penalty * measures["fell"],
            "airborne": measures["air_distance"] * survival,
        }
        return earned[self.scoring] - self.energy_cost * measures["work"]

    def variables(self, state: State) -> dict[str, Lanes]:
        return {
            "distance": self._distance(state),
            "torso_height": self._height(state),
            "on_ground": real(self._touching(state, self.skeleton.feet)),
            "propped": real(self._touching(state, self.skeleton.props)),
        }

    def view(self, state: State) -> View:
        return picture.view(self.skeleton, state.poses)

    def draw(self, state: State) -> list[Shape]:
        landscape = picture.landscape(self._terrain(state), self.view(state), self.skeleton)
        return landscape + picture.creature(self.body, self.skeleton, state.poses)

    def _feelings(self, state: State) -> dict[str, Lanes]:
        senses = {}
        for link in self.skeleton.links:
            middle, half = _middle_and_half(link)
            senses[f"{link.name}_angle"] = (_angle(state.poses, link) - middle) * (1 / half)
            senses[f"{link.name}_speed"] = _speed(state.motion, link) * (1 / self.motor_speed)
        torso, velocity = state.poses[0], state.motion.velocities[0]
        senses |= {
            "tilt": torso.angle,
            "spin": velocity.angular * 0.2,
            "forward_speed": velocity.linear.x * 0.2,
            "upward_speed": velocity.linear.y * 0.2,
            "height": self._height(state) * 2 - 1,
        }
        for index, bone in enumerate(self.skeleton.bones):
            if bone.part.feels:
                own = [foot for foot in self.skeleton.feet if foot.body == index]
                senses[f"{bone.name}_touch"] = real(self._touching(state, own))
        return senses

    def _variation(self, course: Seed) -> Variation:
        if not (self.variation or self.late_landings):
            return SPECIFIED
        first_varied = Split.TRAINING * SPLIT_SIZE if self.varied_courses == "training" else 0
        varied = course.key >= first_varied
        return Variation.of(course, varied, self.variation, self.late_landings)

    def _hinge(self, link: Link, poses: list[Pose], output: Lanes, varied: Variation) -> Hinge:
        middle, half = _middle_and_half(link)
        error = middle + half * output - _angle(poses, link)
        speed = clip(self.motor_gain * varied.gain * error, -self.motor_speed, self.motor_speed)
        a, b = (self.skeleton.bones[end].local(link.joint.at) for end in (link.parent, link.child))
        specified = link.parent, link.child, a, b, *link.joint.range, link.joint.torque
        return Hinge(*specified, speed, varied.torque, varied.play)

    def _tally(self, before: State, poses: list[Pose], motion: Motion) -> Tally:
        """A step counts as airborne if it began so, which the senses have worked out already."""
        skeleton, tally = self.skeleton, before.tally
        airborne = ~self._touching(before, skeleton.feet)
        work = sum(
            abs(impulse.motor * _speed(motion, link))
            for link, impulse in zip(skeleton.links, motion.hinges, strict=True)
        )
        moved = poses[0].position.x - before.poses[0].position.x
        return Tally(
            work=tally.work + work,
            air_steps=tally.air_steps + airborne,
            air_distance=tally.air_distance + where(airborne, moved, 0.0),
            flights=tally.flights + (airborne & ~tally.was_airborne),
            prop_steps=tally.prop_steps + self._touching(before, skeleton.props),
            was_airborne=airborne,
        )

    def _terrain(self, state: State) -> Terrain:
        return Terrain(state.course, self.roughness)

    def _ground(self, state: State) -> Patch:
        return Patch(self._terrain(state), state.poses[0].position.x, self.skeleton.reach)

    def _touching(self, state: State, discs: list[Disc], within: float = TOUCH) -> Lanes:
        ground, touching = self._ground(state), constant(False)
        for disc in discs:
            touching |= disc.gap(state.poses, ground) < within
        return touching

    def _height(self, state: State) -> Lanes:
        torso = state.poses[0].position
        return self._ground(state).under(torso.x).distance(torso)

    def _distance(self, state: State) -> Lanes:
        return state.poses[0].position.x - self.skeleton.bones[0].part.centre[0]


def _middle_and_half(link: Link) -> tuple[float, float]:
    lower, upper = link.joint.range
    return (lower + upper) / 2, (upper - lower) / 2


def _angle(poses: list[Pose], link: Link) -> Lanes:
    return poses[link.child].angle - poses[link.parent].angle


def _speed(motion: Motion, link: Link) -> Lanes:
    return motion.velocities[link.child].angular - motion.velocities[link.parent].angular
