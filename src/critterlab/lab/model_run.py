"""A run of `learn`: its checkpoints, its audit and its page."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from critterlab.errors import CritterlabError
from critterlab.lab.families import family_of, for_learning, learnable_parts
from critterlab.lab.inspection import Shelf
from critterlab.lab.progress import model_threads
from critterlab.lab.report import Report
from critterlab.lab.run import Exporter, Run, Trial
from critterlab.lab.stopwatch import seconds_spent
from critterlab.models.checkpoints import Checkpoints
from critterlab.runs.files import read_json, write_bytes, write_json
from critterlab.runs.folder import RunFolder

if TYPE_CHECKING:
    from critterlab.models.family import AnyFamily
    from critterlab.probing.subject import Subject
    from critterlab.site.charts import Chart
    from critterlab.site.inspection.sections import Inside
    from critterlab.site.learned import Learned
    from critterlab.site.page import Page

RESULT = "result.json"
_REDO = "Delete it and run the same learn command, which writes it again."


@dataclass(frozen=True, repr=False)
class Audited(Report):
    figures: dict[str, Any]
    text: str

    def as_json(self) -> dict[str, Any]:
        return self.figures

    def __str__(self) -> str:
        return self.text


class ModelRun(Run):
    """While training is unfinished, its model and results are those of the best checkpoint yet."""

    def __init__(self, folder: RunFolder, family: AnyFamily | None = None) -> None:
        super().__init__(folder)
        self.checkpoints = Checkpoints(folder.path)
        self._family = family

    @property
    def finished(self) -> bool:
        return (self.path / RESULT).exists()

    @cached_property
    def family(self) -> AnyFamily:
        return self._family or family_of(self.experiment, model_threads())

    def model(self, step: int | None = None) -> Any:
        """The torch module at one of `checkpoints.steps`, or at the one that validation chose."""
        family = self.family
        from critterlab.models.training import trained

        return trained(family, self.checkpoints, step)

    @cached_property
    def result(self) -> dict[str, Any]:
        if self.finished:
            return dict(read_json(self.path / RESULT, _REDO))
        return {
            "weights": sum(weight.numel() for weight in self.model().parameters()),
            "updates": self.checkpoints.steps[-1],
            "checkpoint": self.checkpoints.best,
            "holdout": self._audit(self.family, None, 0),
        }

    def conclude(self) -> None:
        write_json(self.path / RESULT, self.result)

    def evaluate(self, trial: Trial) -> Audited:
        family = self._family_under(trial)
        audit = self._audit(family, trial.courses, trial.course_seed)
        return Audited(audit, family.describe(audit))

    def subject(self, trial: Trial) -> Subject:
        family = self._family_under(trial)
        subject: Subject = resolve_name(learnable_parts(self.experiment).subject)(family)
        return subject

    def exporters(self) -> Mapping[str, Exporter]:
        return {
            "onnx": lambda path, _trial: write_bytes(path, self.family.onnx(self.model())),
            "activations": self._write_activations,
        }

    def charts(self) -> Mapping[str, Chart]:
        return {**self.story.charts, **(inside.charts if (inside := self.inside) else {})}

    def page(self) -> Page:
        page = self.story.page()
        return inside.added_to(page) if (inside := self.inside) else page

    @property
    def inside(self) -> Inside[Any] | None:
        """What `inspect` found, if it has been run."""
        if not (kept := Shelf(self.path, self.checkpoints.steps).take()):
            return None
        kind: type[Inside[Any]] = resolve_name(learnable_parts(self.experiment).inside)
        return kind(self.story, kept.found)

    @cached_property
    def story(self) -> Learned[Any]:
        story: Learned[Any] = resolve_name(learnable_parts(self.experiment).story)(
            name=self.name,
            family=self.family,
            model=self.model(),
            settings=self.folder.settings,
            history=self.checkpoints.history,
            result=self.result,
            finished=self.finished,
        )
        return story

    def as_json(self) -> dict[str, Any]:
        return {"run": str(self.path), **self.result, "seconds": seconds_spent(self.path)}

    def __str__(self) -> str:
        result = self.as_json()
        return (
            f"{self.path}: {result['weights']:,} weights, from step "
            f"{result['checkpoint']['step']:,} of {result['updates']:,} "
            f"({result['seconds']:,.1f} s)\n{self.family.describe(result['holdout'])}\n"
            "1 seed, so run a study before comparing"
        )

    def _family_under(self, trial: Trial) -> AnyFamily:
        family = family_of(
            for_learning(self.experiment, trial.overrides), model_threads(trial.threads)
        )
        if trial.overrides and not family.reads_like(self.family):
            raise CritterlabError(
                f"{self.path}: setting {', '.join(trial.overrides)} changes the model or what it "
                "is shown, so its weights would not fit. Learn a new model with that setting."
            )
        return family

    def _write_activations(self, path: Path, trial: Trial) -> None:
        subject = self.subject(trial)
        from critterlab.probing.arrays import activations_as_npz

        write_bytes(path, activations_as_npz(subject, self.model(), trial.course_seed))

    def _audit(self, family: AnyFamily, episodes: int | None, offset: int) -> dict[str, Any]:
        from critterlab.models.devices import torch_threads
        from critterlab.models.training import trained

        with torch_threads(family.threads):
            return family.audit(trained(family, self.checkpoints), episodes, offset)
