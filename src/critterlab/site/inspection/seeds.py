"""Inspections of one experiment under several seeds: which findings are more than luck?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from critterlab.probing import tables
from critterlab.site.inspection.charts import of_interest
from critterlab.site.inspection.sections import Inside
from critterlab.site.page import Block, Figure, Heading, Page, Rows, Text


def seeds_page(name: str, seeds: Sequence[Inside[Any]]) -> Page:
    lede = (
        f"{len(seeds)} models were trained in just the same way, but for the seed of their random "
        "numbers. Are they the same inside?"
    )
    repeat = Text(
        "A few seeds show that models can differ, and not how often they do. For statistics, run "
        '`critterlab study` on a file with `command = "inspect"`. The method, after Murmuration '
        "(github.com/kreptiliri/murmuration), is on each model's own page."
    )
    blocks = [*side_by_side(seeds), Heading("Method and limits"), repeat]
    return Page(f"{name} seeds", f"{len(seeds)} seeds of {name}", lede, blocks)


def side_by_side(seeds: Sequence[Inside[Any]]) -> Iterator[Block]:
    yield from seeds[0].side_by_side(seeds)
    names = of_interest(seeds[0].found)
    yield Heading("Do the seeds reach the same verdicts?")
    yield Text(" ".join(_agreement(name, seeds) for name in names))
    rows = [
        {
            "Variable": name,
            "Seed": str(seed.seed),
            "Best site": each["site"],
            "R²": tables.number(each["r2"]),
            "Untrained": tables.number(each["untrained_r2"]),
            "Steering": tables.percent(each["effect"]),
            "Control": tables.percent(each["control_effect"]),
            "Half used from": tables.step(each["half_used_from"]),
        }
        for name in names
        for seed in seeds
        for each in [seed.found["variables"][name]]
    ]
    yield Figure("seeds", "Readable and used, seed by seed", "recorded", Rows(rows))


def _agreement(name: str, seeds: Sequence[Inside[Any]]) -> str:
    counts = Counter(seed.found["variables"][name]["verdict"] for seed in seeds)
    told = (f"“{verdict}” in {count} of {len(seeds)}" for verdict, count in counts.most_common())
    return f"`{name}` is {', and '.join(told)}."
