"""How the search went, and why its champion is not simply its last leader."""

from collections.abc import Iterator, Mapping
from typing import Any

from critterlab.evolution.curse import Curse
from critterlab.evolution.evaluation import percent
from critterlab.site.evolution.evolved import Evolved
from critterlab.site.page import Block, Figure, Heading, Rows, Text


def learning(run: Evolved) -> Iterator[Block]:
    plan = run.plan
    courses = "one new course" if plan.courses == 1 else f"{plan.courses:,} new courses"
    yield Heading("How did it learn?")
    yield Text(
        f"In each generation, {plan.population:,} brains tried {courses}. The best of them is "
        "partly the luckiest, so watch the median too: it shows whether the whole population "
        "improved. Validation and holdout are courses that no brain trained on."
    )
    caption = "Validation and holdout score each generation's leader. The dot is the champion."
    if plan.curriculum:
        caption += " Training scores jump where the curriculum changes the rules of training."
    yield run.chart("learning", "Score by generation", caption)
    if "endings" in run.charts:
        caption = "The share of all the population's episodes in training that ended in each way."
        yield run.chart("endings", "What cut episodes short", caption)


def selected_and_latest(run: Evolved) -> Iterator[Block]:
    champion, last = run.champion, len(run.generations)
    curse = Curse(**{key: run.result["winners_curse"][key] for key in ("training", "validation")})
    gap = (
        "That gap is the winner's curse: pick the best on a few courses, and you pick luck too."
        if curse.flagged
        else "So this search suffered little from the winner's curse, of taking luck for skill."
    )
    yield Heading("Why not just take the last one?")
    yield Text(
        f"Late in the search, a generation's best training score averaged {curse.training:,.1f}. "
        f"On validation, the leaders averaged {curse.validation:,.1f}. {gap} The champion is the "
        f"leader that did best on {run.plan.validation_courses:,} validation courses. Only then "
        f"was it measured on {run.plan.holdout_courses:,} holdout courses, which chose nothing."
    )
    if champion.generation == last:
        yield Text("This time, the champion was also the last leader.")
        return
    latest = run.result["latest"]
    rows = [
        _row(run, "selected", champion.generation, champion.validation, run.result["holdout"]),
        _row(run, "latest", last, latest["validation"], latest["holdout"]),
    ]
    caption = "Had the latest done better on holdout, the choice would still stand."
    if (latest["holdout"]["score"] or 0) > (run.result["holdout"]["score"] or 0):
        caption = "The latest did better on holdout. Choosing it for that would spoil the test."
    yield Figure("selection", "Selected beside latest", "recorded", Rows(rows), caption)


def _row(
    run: Evolved, name: str, generation: int, validation: float | None, holdout: Mapping[str, Any]
) -> dict[str, str]:
    measure, unit = run.world.headline
    return {
        "leader": f"{name} ({generation:,})",
        "validation": _figure(validation),
        "holdout": _figure(holdout["score"]),
        measure: f"{_figure(holdout[measure])} {unit}",
        "completed": percent(holdout["completion_rate"]),
    }


def _figure(number: float | None) -> str:
    return "broke" if number is None else f"{number:,.1f}"
