"""Brains side by side on the same holdout courses, under the world's rules or changed ones."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil, inf, isnan
from pathlib import Path
from typing import TYPE_CHECKING, Any

from critterlab.errors import CritterlabError
from critterlab.evolution.evaluation import Stretch, failures, percent, result_line, summarise
from critterlab.lab.arenas import arena_for
from critterlab.lab.experiment import Experiment
from critterlab.lab.progress import thread_count
from critterlab.lab.report import Report, text_table
from critterlab.lab.run import Trial
from critterlab.runs.files import write_bytes
from critterlab.worlds.arena import KernelArena
from critterlab.worlds.brain import Brain
from critterlab.worlds.courses import Split

if TYPE_CHECKING:
    from critterlab.site.charts import Chart

_LONGEST_BAR = 40  # characters


@dataclass(frozen=True)
class Scored:
    summary: dict[str, float]
    headline: tuple[str, str]
    failures: list[Stretch]
    remarks: list[str]

    def __str__(self) -> str:
        return result_line(self.summary, self.headline)


@dataclass(frozen=True)
class Entry:
    name: str
    scored: Scored
    original: Scored | None  # under the unchanged rules, if any were changed

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            **self.scored.summary,
            "failures": [stretch._asdict() for stretch in self.scored.failures if stretch.failures],
            "remarks": self.scored.remarks,
            **({"original": self.original.summary} if self.original else {}),
        }

    def row(self) -> dict[str, Any]:
        summary, measure = self.scored.summary, self.scored.headline[0]
        return {
            "brain": self.name,
            "score": summary["score"],
            measure: summary[measure],
            "completed": percent(summary["completion_rate"]),
            **({"unchanged score": self.original.summary["score"]} if self.original else {}),
        }


@dataclass(frozen=True, repr=False)
class Ranking(Report):
    """Best first. The best one's figures also stand at the top level of the JSON."""

    entries: list[Entry]

    def as_json(self) -> dict[str, Any]:
        rows = [entry.as_json() for entry in self.entries]
        return {**rows[0], "ranking": rows}

    def chart(self) -> Chart:
        """Where each brain's failures fall."""
        from critterlab.site.evolution.failures import failure_chart

        return failure_chart({entry.name: entry.scored.failures for entry in self.entries})

    def save_chart(self, path: Path) -> None:
        from critterlab.site.charts import PICTURE_KINDS, picture

        if (kind := path.suffix.lower()[1:]) not in PICTURE_KINDS:
            raise CritterlabError(f"{path} must end in one of: {', '.join(PICTURE_KINDS)}.")
        write_bytes(path, picture(self.chart(), kind))

    def __str__(self) -> str:
        best = self.entries[0]
        courses = f"{best.scored.summary['courses']:,} holdout courses"
        if len(self.entries) > 1:
            lines = [text_table([entry.row() for entry in self.entries]), f"on the same {courses}"]
        else:
            unchanged = [f"unchanged: {best.original}"] if best.original else []
            lines = [
                f"{best.name}: {best.scored} ({courses})",
                *unchanged,
                *_bars(best.scored.failures),
            ]
        remarks = [
            f"{each.name}: {remark}" for each in self.entries for remark in each.scored.remarks
        ]
        return "\n".join(lines + remarks)


def rank(experiment: Experiment, brains: Mapping[str, Brain], trial: Trial) -> Ranking:
    count = experiment.plan.holdout_courses if trial.courses is None else trial.courses
    courses = Split.HOLDOUT.courses(count, trial.course_seed)
    changed = experiment.changed(trial.overrides)

    def score(rules: Experiment, name: str, brain: Brain) -> Scored:
        arena = arena_for(rules, brain.sizes[1:-1], thread_count(trial.threads))
        brain.require_fit(arena.sizes[0], arena.sizes[-1], name)
        measures = arena.run(brain.weights[None], courses)
        remarks = arena.world.remarks(measures) if isinstance(arena, KernelArena) else []
        return Scored(summarise(measures), arena.headline, failures(measures), remarks)

    def entry(name: str, brain: Brain) -> Entry:
        compare = (
            trial.overrides and arena_for(experiment, brain.sizes[1:-1], 1).sizes == brain.sizes
        )
        scored = score(changed, name, brain)
        return Entry(name, scored, score(experiment, name, brain) if compare else None)

    return Ranking(sorted(map(entry, brains, brains.values()), key=_worst_last))


def _worst_last(entry: Entry) -> tuple[float, float]:
    summary = entry.scored.summary
    return summary["broken"], inf if isnan(summary["score"]) else -summary["score"]


def _bars(stretches: list[Stretch]) -> list[str]:
    if not (most := max(stretch.failures for stretch in stretches)):
        return []
    scale = min(1, _LONGEST_BAR / most)
    return ["failures, by the step at which they ended:"] + [
        f"{start:>9,.0f} to {stop:>7,.0f}  {'#' * ceil(count * scale)} {count:,}"
        for start, stop, count in stretches
        if count
    ]
