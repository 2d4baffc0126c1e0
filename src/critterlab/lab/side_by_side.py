"""Inspected runs that differ only in their seed, shown together."""

from collections.abc import Iterable
from typing import Any

from critterlab.lab.model_run import ModelRun
from critterlab.lab.run import Run
from critterlab.runs.files import to_json
from critterlab.site.page import Page


def seed_pages(runs: Iterable[Run]) -> list[Page]:
    """A page for each experiment of which two or more seeds have been inspected."""
    groups = seed_groups(runs)
    if not groups:
        return []
    from critterlab.site.inspection.seeds import seeds_page

    names = [seeds[0].story.name for seeds in groups]
    if len(set(names)) < len(names):
        names = [f"{name} {place}" for place, name in enumerate(names, 1)]
    return list(map(seeds_page, names, groups))


def seed_groups(runs: Iterable[Run]) -> list[list[Any]]:
    """Each group's `Inside`s, in order of seed."""
    groups: dict[str, dict[int, Any]] = {}
    for run in runs:
        if isinstance(run, ModelRun) and (inside := run.inside):
            settings = run.folder.settings
            unseeded = {**settings, "learn": {**settings["learn"], "seed": None}}
            groups.setdefault(to_json(unseeded), {})[inside.seed] = inside
    return [[each[seed] for seed in sorted(each)] for each in groups.values() if len(each) > 1]
