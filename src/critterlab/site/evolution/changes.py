"""The champion under rules that it never met: each live setting, moved by itself."""

from collections.abc import Iterator
from typing import Any

from critterlab.evolution.evaluation import percent, summarise
from critterlab.site.evolution.evolved import Evolved
from critterlab.site.page import Block, Figure, Heading, Rows, Text
from critterlab.worlds.arena import KernelArena
from critterlab.worlds.courses import Split

_MOVE = 0.25  # of a setting's value, each way
_COURSES = 100
_HURT = 0.9  # of the unchanged headline


def changed_rules(run: Evolved) -> Iterator[Block]:
    if not (changes := dict(_changes(run))):
        return
    (measure, unit), brain = run.world.headline, run.champion.brain
    courses = Split.HOLDOUT.courses(_COURSES)

    def tried(change: dict[str, Any]) -> dict[str, float]:
        arena = KernelArena(run.world.model_copy(update=change), brain.sizes[1:-1])
        return summarise(arena.run(brain.weights[None], courses))

    usual, results = tried({}), {name: tried(change) for name, change in changes.items()}
    margin = (1 - _HURT) * abs(usual[measure])
    hurtful = [
        name for name, result in results.items() if not result[measure] >= usual[measure] - margin
    ]
    yield Heading("What if the rules change?")
    yield Text(
        "The champion has stopped learning. Guess which setting it depends on most, and try it "
        f"under the first figure. We changed each by itself: {len(hurtful)} of these "
        f"{len(results)} changes cost it more than {1 - _HURT:.0%} of its {measure}"
        + (
            f", most of all {min(hurtful, key=lambda name: results[name][measure])}."
            if hurtful
            else "."
        )
    )
    rows = [
        {
            "rules": name,
            measure: f"{each[measure]:,.1f} {unit}",
            "completed": percent(each["completion_rate"]),
        }
        for name, each in {"unchanged": usual, **results}.items()
    ]
    caption = f"The same {_COURSES} holdout courses each time."
    yield Figure("changes", "One change at a time", "recorded", Rows(rows), caption)


def _changes(run: Evolved) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, live in run.world.live_settings().items():
        value, words = getattr(run.world, name), name.replace("_", " ")
        if isinstance(value, bool):
            yield f"{words} {'off' if value else 'on'}", {name: not value}
            continue
        for moved in (value * (1 - _MOVE), value * (1 + _MOVE)):
            if moved != value and live.low <= moved <= live.high:
                yield f"{words} at {moved:.3g}", {name: moved}
