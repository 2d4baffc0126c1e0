"""Whole generations at once, and how the last of each one ended."""

from collections.abc import Iterator

import numpy as np

from critterlab.site.evolution.evolved import Evolved
from critterlab.site.page import Asset, Block, Figure, Heading, Text, Widget

_MOST_BYTES = 30_000_000  # of all the generations together. A page fetches one at a time.


def crowd(run: Evolved) -> Iterator[Block]:
    kept = [(each.number, each.crowd) for each in run.generations if each.crowd is not None]
    if not kept:
        return
    size, room = len(kept[0][1]), max(2, _MOST_BYTES // kept[0][1].nbytes)
    if len(kept) > room:
        kept = [
            kept[place]
            for place in np.unique(np.geomspace(1, len(kept), room).round().astype(int) - 1)
        ]
    generations = [
        {"number": number, "url": Asset(f"generation-{number}.bin", brains.astype("<f4").tobytes())}
        for number, brains in kept
    ]
    whole = size == run.plan.population
    who = (
        "All its brains"
        if whole
        else f"{size} of its {run.plan.population:,} brains, best to worst,"
    )
    yield Heading("What did the first ones do?")
    yield Text(
        "The first generation's weights were drawn at random. Each later one was made from the "
        "scores of the one before, and from nothing else. Drag through the generations, and watch "
        "for when some of them begin to last."
    )
    yield Figure(
        "crowd",
        "A generation at once",
        "live",
        Widget("crowd", {"world": run.live, "size": size, "generations": generations}),
        f"{who} share one course. The picture follows the one in front.",
    )
