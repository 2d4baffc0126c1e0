"""A stored run of any kind. `evaluate`, `export` and `publish` leave the particulars to it."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from critterlab.errors import CritterlabError
from critterlab.lab.experiment import Experiment, Overrides
from critterlab.lab.report import Report
from critterlab.runs.folder import MANIFEST, RunFolder

if TYPE_CHECKING:
    from critterlab.site.charts import Chart
    from critterlab.site.page import Page

_KINDS = {
    "evolution": "critterlab.lab.evolution_run:EvolutionRun",
    "dreamed evolution": "critterlab.lab.inside:InsideRun",
    "gym evolution": "critterlab.lab.gym_run:GymRun",
    "model": "critterlab.lab.model_run:ModelRun",
    "study": "critterlab.lab.study_run:StudyRun",
}


@dataclass(frozen=True)
class Trial:
    """What a user asks a run to be evaluated or exported on."""

    courses: int | None = None
    course_seed: int = 0
    overrides: Overrides = field(default_factory=dict)
    threads: int | None = None


Exporter = Callable[[Path, Trial], None]


class Run(Report):
    def __init__(self, folder: RunFolder) -> None:
        self.folder, self.path, self.name = folder, folder.path, folder.name

    @cached_property
    def experiment(self) -> Experiment:
        return Experiment(self.name, str(self.path / MANIFEST), self.folder.settings)

    def evaluate(self, trial: Trial) -> Report:
        raise CritterlabError(f"{self.path} is a {self.folder.kind}, which cannot be evaluated.")

    def exporters(self) -> Mapping[str, Exporter]:
        """The formats of `export` that are particular to this kind of run."""
        return {}

    @abstractmethod
    def charts(self) -> Mapping[str, Chart]:
        """Altair charts, by name."""

    @abstractmethod
    def page(self) -> Page: ...

    def _repr_html_(self) -> str:
        from critterlab.site.charts import svg

        first = next(iter(self.charts().values()), None)
        return super()._repr_html_() + (svg(first) if first else "")


def open_run(run: Run | str | Path) -> Run:
    """Open a folder that `evolve`, `learn` or `study` wrote, finished or not."""
    if isinstance(run, Run):
        return run
    folder = RunFolder.open(Path(run))
    if folder.kind not in _KINDS:
        raise CritterlabError(f"{run} is a run of an unknown kind, '{folder.kind}'.")
    opened: Run = run_class(folder.kind)(folder)
    return opened


def run_class(kind: str) -> Any:
    return resolve_name(_KINDS[kind])
