"""The large flock: the flock's three rules, among each bird's seven nearest neighbours.

Two pushes are added for the show: towards a roost that wanders, and away from a falcon. Starlings
attend to about seven neighbours however far off they are (Ballerini et al., 2008). Finding those
is left to the caller.
"""

from typing import NamedTuple

from critterlab.kernel import (
    WHOLE,
    Access,
    Lanes,
    Layout,
    Memory,
    Number,
    Program,
    Seed,
    choose,
    clip,
    hypot,
    maximum,
    real,
    sin,
    sincos,
)
from critterlab.physics.plane import Vector
from critterlab.worlds.flock import Flock
from critterlab.worlds.swarm import Bird
from critterlab.worlds.swarm.programs import BIRD, STILL, pushed, pushes_on

BIRDS, NEIGHBOURS, FPS = 12_000, 7, 30
WIDTH, HEIGHT = 1600, 700  # of the picture, which lies around MIDDLE, far from where the sky wraps
MIDDLE = 5000.0
STARLINGS = Flock(
    size=2 * MIDDLE,
    tick=1.0,
    min_speed=2.2,
    max_speed=6.0,
    separation_radius=9,
    alignment_radius=80,
    cohesion_radius=80,
    separation_strength=1.9,
    alignment_strength=0.22,
    cohesion_strength=0.5,
    cap=0.5,
)
_HOMING = 0.15
_FEAR, _FEAR_RADIUS = 3.0, 140.0
_FALCON_SPEED, _FALCON_TURN, _CHASE_TICKS = 10.0, 0.1, 100


class Starling(NamedTuple):
    bird: Bird
    lag: Lanes  # how many ticks behind the roost's present place it aims


class Scene(NamedTuple):
    """What all the birds share. A click sets `prey`, and `chased` to 0."""

    prey: Vector
    chased: Lanes  # ticks since the click
    falcon: Bird
    time: Lanes


STARLING = Layout(Starling(Bird(STILL, STILL), real(0)))
SCENE = Layout(Scene(STILL, real(0), Bird(STILL, STILL), real(0)))


def roost(time: Lanes) -> Vector:
    """A path that does not repeat for hours."""
    x = 0.27 * sin(time * 0.0071) + 0.08 * sin(time * 0.0173 + 1)
    y = 0.14 * sin(time * 0.0127 + 2) + 0.05 * sin(time * 0.0293)
    return Vector(MIDDLE + WIDTH * x, MIDDLE + HEIGHT * y)


def begin() -> Program:
    """Each bird's number -> the birds, strung out along the roost's path."""

    def body(row: Memory, number: Memory) -> None:
        seed = Seed(number.read(0, WHOLE))
        lag = seed.normal(0.0, 60.0)
        position = roost(lag) + Vector(seed.normal(0.0, 50.0), seed.normal(0.0, 40.0))
        velocity = Vector(*sincos(seed.normal(1.6, 0.6))) * STARLINGS.min_speed
        row.pack(STARLING, Starling(Bird(position, velocity), lag))

    return Program(body, (Access.UPDATE, Access.READ))


def advance() -> Program:
    """(the scene, a copy of the birds, each one's neighbours) -> the birds, a tick later."""

    def body(row: Memory, shared: Memory, before: Memory, nearest: Memory) -> None:
        (bird, lag), scene = row.unpack(STARLING), shared.unpack(SCENE)

        def neighbour(index: Lanes) -> Bird:
            start = nearest.read(index, WHOLE) * len(STARLING)
            return BIRD.build(before.window(start, BIRD.kinds.values()))

        home, threat = (
            roost(scene.time + lag) - bird.position,
            bird.position - scene.falcon.position,
        )
        alarm = clip(1 - hypot(*threat.point()) / _FEAR_RADIUS, 0.0, 1.0)
        pushes = pushes_on(STARLINGS, bird, NEIGHBOURS, neighbour)
        pushes += [_towards(home, _HOMING, 200.0), _towards(threat, _FEAR * alarm, 1.0)]
        row.pack(STARLING, Starling(pushed(STARLINGS, bird, pushes), lag))

    return Program(body, (Access.UPDATE, Access.TABLE, Access.TABLE, Access.READ))


def hunt() -> Program:
    """The scene, a tick later. The falcon stoops on its prey, and then climbs out of sight."""

    def body(row: Memory) -> None:
        prey, chased, (position, velocity), time = row.unpack(SCENE)
        perch = Vector(position.x + velocity.x, real(MIDDLE - HEIGHT))
        goal = choose(chased < _CHASE_TICKS, prey, perch)
        wanted = _towards(goal - position, _FALCON_SPEED, 20.0)
        velocity += (wanted - velocity) * _FALCON_TURN
        row.pack(SCENE, Scene(prey, chased + 1, Bird(position + velocity, velocity), time + 1))

    return Program(body, (Access.UPDATE,))


def opening() -> list[float]:
    """The first scene: the falcon waits above the picture."""
    perch = Vector.of(MIDDLE + WIDTH / 4, MIDDLE - HEIGHT)
    scene = Scene(perch, real(_CHASE_TICKS), Bird(perch, STILL), real(0))
    return [number.numpy().item() for number in SCENE.flatten(scene)]


def _towards(gap: Vector, length: Number, easing: float) -> Vector:
    """`length` along `gap`, but less within `easing` of its end."""
    return gap * (length / maximum(hypot(*gap.point()), easing))
