"""A run of `study`: its table, its charts and its page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TYPE_CHECKING, Any

from critterlab.errors import CritterlabError, suggestion
from critterlab.lab.report import text_table
from critterlab.lab.run import Exporter, Run, open_run
from critterlab.runs.files import read_json, to_csv, write_json, write_text
from critterlab.runs.folder import RunFolder
from critterlab.settings import Table
from critterlab.studies.design import Design
from critterlab.studies.ledger import Ledger, job_name
from critterlab.studies.pool import Failure
from critterlab.studies.table import Results, is_number, leaves

if TYPE_CHECKING:
    from critterlab.site.charts import Chart
    from critterlab.site.page import Block, Page

DESIGN = "design.json"  # apart from the settings, since what is measured may change on resuming
_MOST_MEASURES = 6  # that are chosen by default
_SHORT = 0.95  # of a budget


class StudyRun(Run):
    """While jobs are missing, its table is that of the seeds so far."""

    def __init__(self, folder: RunFolder) -> None:
        super().__init__(folder)
        about = read_json(self.path / DESIGN, "Run the same study command, which writes it again.")
        self.design, self._headline = Design(**about["design"]), about["headline"]
        settings, self._ledger = folder.settings, Ledger(self.path)
        self.seeds = list(range(settings["seed"], settings["seed"] + settings["seeds"]))
        self._jobs = {
            name: [job_name(settings["command"], table, seed) for seed in self.seeds]
            for name, table in settings["conditions"].items()
        }

    @cached_property
    def _outcomes(self) -> dict[str, Table | Failure | None]:
        return {job: self._ledger.outcome(job) for jobs in self._jobs.values() for job in jobs}

    @cached_property
    def _leaves(self) -> dict[str, Table]:
        done = self._outcomes.items()
        return {job: leaves(outcome) for job, outcome in done if isinstance(outcome, dict)}

    @cached_property
    def _keys(self) -> Table:
        return {key: value for run in self._leaves.values() for key, value in run.items()}

    @cached_property
    def measures(self) -> list[str]:
        if self.design.measures:
            return list(self.design.measures)
        if self.design.command == "evolve":
            usual = [f"holdout.{self._headline}", "holdout.completion_rate"]
            return usual + ["behaviour.gait"] * ("behaviour.gait" in self._keys) + ["steps"]
        # Counts, such as of episodes, are whole numbers. Measures are not.
        own = ["variables.*.effect", "variables.*.r2"] if self._inspects else ["holdout.*"]
        numbers = [key for key, value in self._keys.items() if isinstance(value, float)]
        found = [key for pattern in own for key in numbers if fnmatchcase(key, pattern)]
        return found[:_MOST_MEASURES] or ["seconds"]

    @cached_property
    def results(self) -> Results:
        runs = {
            name: [self._leaves.get(job, {}) for job in jobs] for name, jobs in self._jobs.items()
        }
        return Results(self.seeds, runs, self.measures, self.design.lower_is_better)

    @property
    def finished(self) -> bool:
        return None not in self._outcomes.values()

    @cached_property
    def failures(self) -> list[Table]:
        return [
            {"condition": name, "seed": seed, "cause": outcome.cause}
            for name, seed, job in self._each_job()
            if isinstance(outcome := self._outcomes[job], Failure)
        ]

    def require_measures(self) -> None:
        for measure in self.design.measures:
            if measure not in self._keys:
                raise CritterlabError(
                    f"The runs have no measure '{measure}'. {suggestion(measure, self._keys)} "
                    "Finished jobs are kept."
                )
        if self.design.measures and isinstance(self._keys[self.measures[0]], str | bool):
            raise CritterlabError(
                f"Conditions are compared on the first measure, but '{self.measures[0]}' is not a "
                "number. Put another first. Finished jobs are kept."
            )

    def conclude(self) -> None:
        if not self._leaves:
            raise CritterlabError(f"Every job failed. The first: {self.failures[0]['cause']}")
        self.require_measures()
        write_json(self.path / "result.json", self._result())
        write_text(self.path / "seeds.csv", self._csv())

    def notes(self) -> Iterator[str]:
        """What a reader should know before trusting the table."""
        yield from self.results.notes()
        if not self.finished:
            yield f"Unfinished: {len(self._leaves)} of {len(self._outcomes)} jobs are done."
        owners: dict[str, str] = {}
        for name, jobs in self._jobs.items():
            if (owner := owners.setdefault(jobs[0], name)) != name:
                yield f"'{name}' has the same settings as '{owner}', so it shows the same runs."
            budget = self.folder.settings["conditions"][name].get("budget", 0)
            spent = (run.get("steps") for run in self.results.runs[name])
            if any(is_number(steps) and steps < _SHORT * budget for steps in spent):
                yield f"'{name}' ran out of generations before it had spent its budget."
        for failure in self.failures:
            yield "Failed: '{condition}', seed {seed}. {cause}".format(**failure)

    def exporters(self) -> Mapping[str, Exporter]:
        return {"csv": lambda path, _trial: write_text(path, self._csv())}

    def charts(self) -> Mapping[str, Chart]:
        from critterlab.site.study.charts import of_study

        return of_study(self.results)

    def page(self) -> Page:
        from critterlab.site.study.page import study_page

        notes, charts = list(self.notes()), self.charts()
        inside = list(self._side_by_side()) if self._inspects else []
        return study_page(
            self.name, self.design, self.results, charts, notes, self.finished, inside
        )

    def as_json(self) -> dict[str, Any]:
        return {"run": str(self.path), **self._result()}

    def __str__(self) -> str:
        results, seeds = self.results, f"{len(self.seeds)} seed" + "s" * (len(self.seeds) > 1)
        tables = [results.comparison(), results.each_seed(), results.other_measures()]
        heading = f"{self.path}: {self.measures[0]}, over {seeds}"
        parts = [heading, *map(text_table, filter(None, tables)), "\n".join(self.notes())]
        return "\n\n".join(filter(None, parts))

    @property
    def _inspects(self) -> bool:
        return self.design.command == "inspect"

    def _side_by_side(self) -> Iterator[Block]:
        """The seeds of the first condition."""
        from critterlab.lab.side_by_side import seed_groups
        from critterlab.site.inspection.seeds import side_by_side

        done = [job for job in next(iter(self._jobs.values())) if job in self._leaves]
        for seeds in seed_groups(open_run(self._ledger.run_folder(job)) for job in done):
            yield from side_by_side(seeds)

    def _result(self) -> Table:
        return {
            "measure": self.measures[0],
            "seeds": self.seeds,
            "conditions": self.results.rows,
            "failures": self.failures,
            "notes": list(self.notes()),
        }

    def _csv(self) -> str:
        return to_csv(
            {"condition": name, "seed": seed}
            | {measure: self._leaves.get(job, {}).get(measure) for measure in self.measures}
            | {"run": self._ledger.run_folder(job).relative_to(self.path).as_posix()}
            for name, seed, job in self._each_job()
        )

    def _each_job(self) -> Iterator[tuple[str, int, str]]:
        for name, jobs in self._jobs.items():
            for seed, job in zip(self.seeds, jobs, strict=True):
                yield name, seed, job
