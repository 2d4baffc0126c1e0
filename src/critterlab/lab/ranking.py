"""Brains side by side on the same holdout courses, under the world's rules or changed ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf, isnan
from typing import Any

from critterlab.evolution.evaluation import percent, result_line, summarise
from critterlab.lab.arenas import arena_for
from critterlab.lab.experiment import Experiment
from critterlab.lab.report import Report, text_table
from critterlab.lab.run import Trial
from critterlab.worlds.brain import Brain
from critterlab.worlds.courses import Courses, Split
from critterlab.worlds.world import Measures


@dataclass(frozen=True)
class Scored:
    summary: dict[str, float]
    measures: Measures  # (1, courses)
    headline: tuple[str, str]


@dataclass(frozen=True)
class Entry:
    name: str
    scored: Scored
    original: Scored | None  # under the unchanged rules, if any were changed

    def as_json(self) -> dict[str, Any]:
        beside = {"original": self.original.summary} if self.original else {}
        return {"name": self.name, **self.scored.summary, **beside}


@dataclass(frozen=True, repr=False)
class Ranking(Report):
    """Best first. The best one's figures also stand at the top level of the JSON."""

    entries: list[Entry]

    def as_json(self) -> dict[str, Any]:
        rows = [entry.as_json() for entry in self.entries]
        return {**rows[0], "ranking": rows}

    def __str__(self) -> str:
        best = self.entries[0]
        courses = f"{best.scored.summary['courses']:,} holdout courses"
        if len(self.entries) > 1:
            return f"{text_table([_row(entry) for entry in self.entries])}\non the same {courses}"
        lines = [
            f"{best.name}: {result_line(best.scored.summary, best.scored.headline)} ({courses})"
        ]
        if best.original:
            lines.append(f"unchanged: {result_line(best.original.summary, best.original.headline)}")
        return "\n".join(lines)


def rank(experiment: Experiment, brains: Mapping[str, Brain], trial: Trial) -> Ranking:
    count = experiment.plan.holdout_courses if trial.courses is None else trial.courses
    courses, changed = (
        Split.HOLDOUT.courses(count, trial.course_seed),
        experiment.changed(trial.overrides),
    )
    entries = []
    for name, brain in brains.items():
        scored = _score(changed, name, brain, courses, trial.threads)
        original = None
        if trial.overrides and _fits(experiment, brain):
            original = _score(experiment, name, brain, courses, trial.threads)
        entries.append(Entry(name, scored, original))
    return Ranking(sorted(entries, key=_worst_last))


def _fits(experiment: Experiment, brain: Brain) -> bool:
    return arena_for(experiment, brain.sizes[1:-1], 1).sizes == brain.sizes


def _score(
    experiment: Experiment, name: str, brain: Brain, courses: Courses, threads: int
) -> Scored:
    arena = arena_for(experiment, brain.sizes[1:-1], threads)
    brain.require_fit(arena.sizes[0], arena.sizes[-1], name)
    measures = arena.run(brain.weights[None], courses)
    return Scored(summarise(measures), measures, arena.headline)


def _worst_last(entry: Entry) -> tuple[float, float]:
    summary = entry.scored.summary
    return summary["broken"], inf if isnan(summary["score"]) else -summary["score"]


def _row(entry: Entry) -> dict[str, Any]:
    summary, measure = entry.scored.summary, entry.scored.headline[0]
    beside = {"unchanged score": entry.original.summary["score"]} if entry.original else {}
    return {
        "brain": entry.name,
        "score": summary["score"],
        measure: summary[measure],
        "completed": percent(summary["completion_rate"]),
        **beside,
    }
