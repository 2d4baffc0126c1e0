"""Real episodes with their hidden variables, for clips and for probes."""

import numpy as np

from critterlab.worlds import readouts
from critterlab.worlds.clips import Clips, require_room
from critterlab.worlds.courses import Courses
from critterlab.worlds.dreamable import AnyDreamable
from critterlab.worlds.playing import Episodes, RealGame, real_episodes
from critterlab.worlds.sight import Sight
from critterlab.worlds.simulation import Floats, Simulation


def ground_truth(
    sight: Sight, episodes: Episodes, courses: Courses, scattered: float
) -> dict[str, Floats]:
    """Each of the world's variables as (episodes, horizon + 1), by playing real episodes again."""
    game = RealGame(sight, courses, scattered)
    read = game.simulation.reader(readouts.variables, game.episodes)
    frames = [read().copy()]
    for levels in episodes.levels.swapaxes(0, 1):
        game.step(levels)
        frames.append(read().copy())
    return dict(zip(game.simulation.names(readouts.variables), np.stack(frames).T, strict=True))


def recorded_clips(world: AnyDreamable, courses: Courses, ticks: int) -> Clips:
    """The variables, each field as a dream sees it, the status, and the action that follows."""
    sight = Sight(world)
    columns = len(Simulation(world).names(readouts.variables)) + len(sight.fields)
    require_room(len(courses), ticks + 1, columns + 1 + len(sight.actions))
    episodes = real_episodes(sight, world.blend, courses, ticks)
    frame, last = np.arange(ticks + 1), episodes.steps[:, None]
    levels = np.pad(episodes.levels, ((0, 0), (0, 1), (0, 0))).transpose(2, 0, 1)
    variables = {
        **ground_truth(sight, episodes, courses, world.blend.scattered),
        **{f"seen_{name}": values for name, values in sight.values(episodes.frames).items()},
        "status": np.where(frame == last, episodes.endings[:, None], 0),
        **dict(zip(sight.actions, np.where(frame < last, sight.action(levels), 0), strict=True)),
    }
    lived = {k: np.where(frame <= last, v, np.nan).astype(np.float32) for k, v in variables.items()}
    return Clips(courses, episodes.steps + 1, lived)
