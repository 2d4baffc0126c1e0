"""What a champion does, judged from its course over time. Totals hide a lunge: time does not."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from critterlab.worlds import readouts
from critterlab.worlds.brain import Brain
from critterlab.worlds.courses import Courses
from critterlab.worlds.simulation import Simulation
from critterlab.worlds.world import LASTED

HOP, SCOOT, LUNGE, DIVE = "steady hop", "scoot", "lunge-and-freeze", "dive"
STUMBLE, STILL = "stumble", "standstill"
MEANINGS = {
    HOP: "it keeps moving to the end, and spends much of the way in the air",
    SCOOT: "it keeps moving to the end, but hardly leaves the ground",
    LUNGE: "it banks some distance early, then stays upright and goes nowhere",
    DIVE: "it throws itself forward, and soon crashes",
    STUMBLE: "it travels for most of the time, then falls or sticks",
    STILL: "it never gets going",
}
VARIABLES = ("distance", "on_ground", "propped")
"""Any world whose `variables` include these is audited."""

_NOWHERE = 0.5  # m
_EARLY = 0.5  # of a full episode
_ARRIVED = 0.9  # of the furthest that it gets
_LAST_STRETCH, _STUCK = 0.2, 0.1  # of the episode, and of its best gain in such a stretch
_HOP_AIRBORNE, _HOP_FLIGHTS = 0.25, 0.5  # the least share of time, and flights a second
_FLIGHT = 0.1  # s: less time in the air is a rattle
_MOST_COURSES, _MOST_FRAMES = 100, 2_000_000


@dataclass(frozen=True)
class Trace:
    """One episode, at its start and after each step."""

    distance: NDArray[np.floating]  # m
    on_ground: NDArray[np.bool_]
    propped: NDArray[np.bool_]  # on a leg that only holds the body up, as the frog's front one
    ending: str
    fps: float
    full_steps: int  # of an episode that lasts

    @property
    def steps(self) -> int:
        return len(self.distance) - 1

    @property
    def airborne(self) -> float:
        return float(1 - self.on_ground.mean())

    @property
    def flights(self) -> int:
        changes = np.flatnonzero(np.diff(np.r_[True, self.on_ground, True]))
        take_offs, landings = changes[::2], changes[1::2]
        return int((landings - take_offs >= _FLIGHT * self.fps).sum())

    @property
    def gait(self) -> str:
        furthest, early = self.distance.max(), _EARLY * self.full_steps
        if not furthest >= _NOWHERE:
            return STILL
        if self.ending == "fell":
            return DIVE if self.steps <= early else STUMBLE
        if np.argmax(self.distance >= _ARRIVED * furthest) <= early:
            return LUNGE
        if self.steps < self.full_steps or self._ends_stuck():
            return STUMBLE
        often = self.flights >= _HOP_FLIGHTS * self.steps / self.fps
        return HOP if often and self.airborne >= _HOP_AIRBORNE else SCOOT

    def _ends_stuck(self) -> bool:
        stretch = max(1, round(_LAST_STRETCH * self.steps))
        gains = self.distance[stretch:] - self.distance[:-stretch]
        return bool(gains[-1] < _STUCK * gains.max())

    def as_json(self) -> dict[str, Any]:
        each_second = self.distance[:: max(1, round(self.fps))]
        return {
            "ending": self.ending,
            "seconds": self.steps / self.fps,
            "distance_by_second": [round(float(metres), 3) for metres in each_second],
            "airborne": self.airborne,
            "flights": self.flights,
            "propped": float(self.propped.mean()),
        }


def has_gait(simulation: Simulation) -> bool:
    return set(VARIABLES) <= set(simulation.names(readouts.variables))


def follow(simulation: Simulation, brain: Brain, courses: Courses) -> list[Trace]:
    """A trace for each of the first courses: as many as an audit needs."""
    world, names = simulation.world, simulation.names(readouts.variables)
    episodes = simulation.begin(courses[: min(_MOST_COURSES, _MOST_FRAMES // world.steps)])
    advance = simulation.pilot(episodes, brain.sizes, brain.weights[None])
    read = simulation.reader(readouts.variables, episodes)
    columns = [names.index(name) for name in VARIABLES]
    frames = [read()[:, columns]]
    while not episodes[:, 0].all():
        advance(1)
        frames.append(read()[:, columns])
    traces = []
    for (ending, steps), series in zip(episodes[:, :2], np.stack(frames, axis=2), strict=True):
        distance, on_ground, propped = series[:, : steps + 1]
        ended = simulation.programs.endings[ending]
        traces.append(Trace(distance, on_ground > 0, propped > 0, ended, world.fps, world.steps))
    return traces


def audit(traces: Sequence[Trace]) -> dict[str, Any]:
    """The commonest gait, the share of each, and the middling episode among the commonest."""
    counts = Counter(trace.gait for trace in traces)
    [(gait, _)] = counts.most_common(1)
    alike = sorted((each for each in traces if each.gait == gait), key=lambda t: t.distance[-1])
    return {
        "gait": gait,
        "courses": len(traces),
        "shares": {name: counts[name] / len(traces) for name in MEANINGS},
        "typical": alike[len(alike) // 2].as_json(),
    }


def verdict(behaviour: dict[str, Any]) -> str:
    gait, courses, typical = behaviour["gait"], behaviour["courses"], behaviour["typical"]
    ending = "lasted" if typical["ending"] == LASTED else f"{typical['ending']} after"
    return (
        f"{gait} on {round(behaviour['shares'][gait] * courses)} of {courses} courses (typically "
        f"{typical['airborne']:.0%} airborne, {typical['flights']} flights, "
        f"{ending} {typical['seconds']:.1f} s)"
    )
