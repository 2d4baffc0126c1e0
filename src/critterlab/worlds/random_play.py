"""Clips of any controlled world, played by chance."""

import numpy as np

from critterlab.worlds import readouts
from critterlab.worlds.clips import Clips, require_room
from critterlab.worlds.courses import Courses
from critterlab.worlds.playing import chance
from critterlab.worlds.simulation import Simulation
from critterlab.worlds.world import AnyControlled

_ACTIONS = 2**32 - 1  # the stream of a course that its actions are drawn from


def random_play(world: AnyControlled, courses: Courses, ticks: int, threads: int = 1) -> Clips:
    """The world's variables, and the actions that led on from each frame: uniform from -1 to 1."""
    simulation = Simulation(world, threads=threads)
    acted, known = world.actions(), simulation.names(readouts.variables)
    require_room(len(courses), ticks + 1, len(acted) + len(known))
    frames = np.full((ticks + 1, len(courses), len(acted) + len(known)), np.nan, np.float32)
    episodes, actions = simulation.begin(courses), np.empty((len(courses), len(acted)), np.float32)
    act, read = (
        simulation.controls(episodes, actions),
        simulation.reader(readouts.variables, episodes),
    )
    frames[0, :, : len(known)] = read()
    for tick in range(ticks):
        if not (playing := episodes[:, 0] == 0).any():
            break
        actions[:] = 2 * chance(courses, _ACTIONS, len(acted), skip=tick * len(acted)) - 1
        act(1)
        frames[tick, playing, len(known) :] = actions[playing]
        frames[tick + 1, playing, : len(known)] = read()[playing]
    names = [*known, *(f"{name}_action" if name in known else name for name in acted)]
    return Clips(courses, episodes[:, 1].astype(int) + 1, dict(zip(names, frames.T, strict=True)))
