"""The leaders of earlier generations beside the champion: in a race, and as strips of stills."""

from collections.abc import Iterator

import numpy as np

from critterlab.site.evolution.evolved import Evolved
from critterlab.site.page import Asset, Block, Figure, Heading, Picture, Text, Widget
from critterlab.site.pictures import stills
from critterlab.worlds.brain import Brain

_RUNNERS = 6


def ghost_race(run: Evolved) -> Iterator[Block]:
    numbers = _milestones(run, _RUNNERS)
    if len(numbers) < 2:
        return
    weights = np.stack([run.generations[number - 1].leader for number in numbers])
    brains = Asset("leaders.bin", weights.astype("<f4").tobytes())
    yield Heading("How far has it come?")
    yield Text(
        f"Here the champion races {len(numbers) - 1} of the leaders that came before it, on one "
        "course. Choose a generation to follow it, and see what it had not yet learned."
    )
    race = Widget("race", {"world": run.live, "generations": numbers, "brains": brains})
    yield Figure("race", "The ghost race", "live", race, "The ghosts never touch each other.")


def strips(run: Evolved) -> Iterator[Block]:
    """Only where there is a gait to see: stills of a flight say little."""
    for number in _milestones(run, 2) if run.traces else []:
        leader = Brain(run.champion.brain.sizes, run.generations[number - 1].leader)
        recording = run.simulation.record(leader, 0)
        who = "The champion" if number == run.champion.generation else f"Generation {number:,}"
        ending = run.simulation.programs.endings[recording[-1, 0]]
        seconds = (len(recording) - 1) / run.world.fps
        image = Asset(f"stills-{number}.png", stills(run.simulation, recording))
        caption = f"Its first moments on course 0, and its last: {ending}, {seconds:.1f} s in."
        picture = Picture(image, f"{who}, in a row of stills")
        yield Figure(f"stills-{number}", f"{who}, frame by frame", "recorded", picture, caption)


def _milestones(run: Evolved, count: int) -> list[int]:
    """From the first generation to the champion's, closer together early, when most changes."""
    last = run.champion.generation
    return sorted({1 + round((last - 1) * share**2.5) for share in np.linspace(0, 1, count)})
