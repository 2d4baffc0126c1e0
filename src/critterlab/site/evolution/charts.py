"""Charts of a search."""

from collections.abc import Sequence
from math import isfinite

import altair as alt
import numpy as np

from critterlab.evolution.behaviour import MEANINGS, Trace
from critterlab.evolution.journal import Journal
from critterlab.evolution.plan import Plan
from critterlab.evolution.selection import Champion, mean_scores
from critterlab.site.charts import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PALETTE,
    PINK,
    RED,
    SKY,
    Chart,
    Records,
    plot,
    series,
    styled,
    thinned,
)
from critterlab.worlds.arena import Arena, KernelArena
from critterlab.worlds.courses import Split

MOST_TRACES = 20
_MOST_LEADERS, _MOST_COURSES = 16, 200  # replayed on holdout for the learning curve
_GAIT_COLOURS = dict(zip(MEANINGS, (GREEN, SKY, ORANGE, RED, PINK, GREY), strict=True))


def of_search(
    arena: Arena, plan: Plan, journal: Journal, champion: Champion, traces: Sequence[Trace]
) -> dict[str, Chart]:
    history = journal.history()
    charts = {"learning": learning_curve(history, _holdout_curve(arena, plan, journal), champion)}
    if isinstance(arena, KernelArena):
        failures = [end for end in arena.simulation.programs.endings if f"mean_{end}" in history[0]]
        if failures:
            charts["endings"] = endings(history, failures)
    if traces:
        charts["distance"] = distance_over_time(traces)
    return charts


def learning_curve(history: Records, holdout: Records, champion: Champion) -> Chart:
    lines = {
        "best in training": (history, "best"),
        "median in training": (history, "median"),
        "validation": (history, "validation"),
        "holdout": (holdout, "holdout"),
    }
    rows = [
        {"generation": row["generation"], "series": name, "score": row[column]}
        for name, (records, column) in lines.items()
        for row in thinned([row for row in records if isfinite(row[column])])
    ]
    rows.append(
        {"generation": champion.generation, "series": "champion", "score": champion.validation}
    )
    colours = dict(zip((*lines, "champion"), (SKY, GREY, ORANGE, BLUE, RED), strict=True))
    base = plot(rows).encode(x="generation:Q", y="score:Q", color=series("series", colours))
    training = alt.FieldOneOfPredicate(field="series", oneOf=list(lines)[:2])
    unseen = alt.FieldOneOfPredicate(field="series", oneOf=list(lines)[2:])
    return styled(
        base.transform_filter(training).mark_line(strokeWidth=1)
        + base.transform_filter(unseen).mark_line(strokeWidth=2)
        + base.transform_filter(alt.datum.series == "champion").mark_circle(size=110, opacity=1)
    )


def endings(history: Records, names: Sequence[str]) -> Chart:
    """The share of the population's episodes that ended early, in each way."""
    rows = [
        {"generation": row["generation"], "ending": name, "share": row[f"mean_{name}"]}
        for name in names
        for row in thinned(history)
    ]
    colours = dict(zip(names, (RED, ORANGE, *PALETTE * len(names)), strict=False))
    share = alt.Y("share:Q", title="share of episodes").axis(format="%").scale(domain=(0, 1))
    areas = plot(rows, height=180).mark_area(opacity=0.85)
    return styled(areas.encode(x="generation:Q", y=share, color=series("ending", colours)))


def distance_over_time(traces: Sequence[Trace]) -> Chart:
    shown = [(course, trace, trace.gait) for course, trace in enumerate(traces[:MOST_TRACES])]
    rows = [
        {
            "course": course,
            "gait": gait,
            "seconds": step / trace.fps,
            "metres": trace.distance[step],
        }
        for course, trace, gait in shown
        for step in _spread(trace.steps + 1, 60)
    ]
    seen = {gait for *_, gait in shown}
    colours = {gait: colour for gait, colour in _GAIT_COLOURS.items() if gait in seen}
    seconds = alt.X("seconds:Q").scale(domain=(0, traces[0].full_steps / traces[0].fps))
    lines = plot(rows).mark_line(strokeWidth=1.3, opacity=0.7)
    return styled(
        lines.encode(x=seconds, y="metres:Q", detail="course:N", color=series("gait", colours))
    )


def _holdout_curve(arena: Arena, plan: Plan, journal: Journal) -> Records:
    """Some validated leaders on holdout. It is measured only after the champion is chosen."""
    validated = [each for each in journal.generations if isfinite(each.figures["validation"])]
    if not validated:
        return []
    chosen = [validated[place] for place in _spread(len(validated), _MOST_LEADERS)]
    courses = Split.HOLDOUT.courses(min(plan.holdout_courses, _MOST_COURSES))
    scores = mean_scores(arena.run(np.stack([each.leader for each in chosen]), courses))
    return [
        {"generation": each.number, "holdout": float(score)}
        for each, score in zip(chosen, scores, strict=True)
    ]


def _spread(count: int, most: int) -> list[int]:
    """Evenly spaced places among `count`, the first and last included."""
    return sorted({round(place) for place in np.linspace(0, count - 1, most)})
