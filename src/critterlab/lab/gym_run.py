"""A run of `evolve gym:ID`. Its world runs only in Python, so what shows it is recorded."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from critterlab.errors import CritterlabError
from critterlab.lab.arenas import arena_for
from critterlab.lab.evolution_run import SHOWCASE_COURSE, EvolutionRun
from critterlab.lab.run import Exporter, Trial
from critterlab.runs.files import to_csv, write_bytes, write_json, write_text
from critterlab.worlds import formula
from critterlab.worlds.gym import filming
from critterlab.worlds.gym.arena import GymArena

if TYPE_CHECKING:
    from critterlab.site.page import Page


class GymRun(EvolutionRun):
    def exporters(self) -> Mapping[str, Exporter]:
        arena, brain = self._gym(), self.champion.brain
        names, raw = filming.columns(arena), arena.unscaled(brain)
        ends = names[: brain.sizes[0]], names[brain.sizes[0] : -1]

        def table(out: Path, trial: Trial) -> None:
            rows = enumerate(filming.record(self._gym(trial), brain, trial.course_seed))
            named = ({"step": step, **dict(zip(names, row, strict=True))} for step, row in rows)
            write_text(out, to_csv(named))

        def gif(out: Path, trial: Trial) -> None:
            write_bytes(out, filming.film(self._gym(trial), brain, trial.course_seed).gif())

        return {
            "brain": lambda out, _: write_json(out, brain.as_json()),
            "python": lambda out, _: write_text(out, formula.python(raw, *ends)),
            "javascript": lambda out, _: write_text(out, formula.javascript(raw, *ends)),
            "csv": table,
            "gif": gif,
        }

    def page(self) -> Page:
        from critterlab.site.evolution.replayed import Replayed

        return Replayed(
            name=self.name,
            arena=self._gym(),
            plan=self.experiment.plan,
            settings=self.folder.settings,
            champion=self.champion,
            recording=self.recording,
            result=self.result,
            finished=self.finished,
            charts=self.charts(),
        ).page()

    def _record(self) -> NDArray[Any]:
        return filming.record(self._gym(), self.champion.brain, SHOWCASE_COURSE)

    def _remarks(self) -> list[str]:
        if (threshold := self._gym().threshold) is None:
            return ["it has no reward threshold, so an episode that is not terminated is completed"]
        verdict = "reaches" if (self.result["holdout"]["score"] or 0) >= threshold else "misses"
        return [f"that {verdict} Gymnasium's threshold of {threshold:g}", *super()._remarks()]

    def _gym(self, trial: Trial | None = None) -> GymArena:
        arena = self.arena
        if trial:
            if not 0 <= trial.course_seed < 2**32:
                raise CritterlabError("The course must be from 0 to 2**32 - 1.")
            rules = self.experiment.changed(trial.overrides)
            arena = arena_for(rules, rules.plan.hidden, 1)
            self.champion.brain.require_fit(arena.sizes[0], arena.sizes[-1], self.path)
        assert isinstance(arena, GymArena)
        return arena
