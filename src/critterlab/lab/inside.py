"""Evolution wholly inside a dream: the real game is played only once the champion is chosen."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from pydantic import Field

from critterlab.errors import CritterlabError
from critterlab.evolution.evaluation import result_line, summarise
from critterlab.lab.evolution_run import EvolutionRun
from critterlab.lab.experiment import Experiment, Overrides
from critterlab.lab.families import family_of
from critterlab.lab.model_run import ModelRun
from critterlab.lab.progress import model_threads
from critterlab.lab.run import Run, open_run
from critterlab.models.checkpoints import START_AGAIN
from critterlab.runs.files import Arrays, read_arrays, write_arrays
from critterlab.settings import Settings, Table
from critterlab.worlds.arena import Arena
from critterlab.worlds.courses import Split
from critterlab.worlds.dreamable import Dreamable

if TYPE_CHECKING:
    from critterlab.models.dream.family import DreamFamily
    from critterlab.site.page import Page

DREAM, CONTROL = "dream.safetensors", "control"
_SEARCH = {  # a dreamed frame costs far more than a real one, so this search is a small one
    "generations": 60,
    "population": 64,
    "courses": 3,
    "hidden": [8],
    "strategy": {"name": "antithetic", "noise": 0.2, "learning_rate": 0.1},
}


class Inside(Settings):
    temperature: float = Field(0.0, ge=0, le=100)
    """At 0, a dream takes its likeliest guess. At 1, it samples by its own odds."""
    sha256: str = ""
    """Of the dream's weights."""


@dataclass(frozen=True)
class Dreamland:
    """A search, with the rules and the weights of the dream that it runs in."""

    experiment: Experiment
    weights: Arrays

    @staticmethod
    def enter(
        run: Run | str | Path,
        search: Experiment | None,
        settings: Overrides,
        temperature: float | None,
    ) -> Dreamland:
        dream = open_run(run)
        if not (isinstance(dream, ModelRun) and isinstance(dream.experiment.world, Dreamable)):
            raise CritterlabError(f"{dream.path} is not a dream. Make one: critterlab learn arcade")
        search = search or Experiment(dream.name, str(dream.path), _SEARCH)
        if "world" in search.table and search.world_class() is not dream.experiment.world_class():
            raise CritterlabError(f"{dream.path} is a dream of another world than {search.source}.")
        world = {**dream.experiment.world_table(), "senses": "frames"}
        table = {**search.table, "world": world, "learn": dream.folder.settings["learn"]}
        if temperature is not None:
            table["inside"] = {"temperature": temperature}
        experiment = Experiment(f"{search.name}-inside", search.source, table).for_evolution(
            settings
        )
        changed = [key for key, value in experiment.world_table().items() if value != world[key]]
        if rules := {*changed, *(["curriculum"] if experiment.plan.curriculum else [])} - {"steps"}:
            raise CritterlabError(
                f"A dream knows only the rules that it learned, so '{min(rules)}' cannot be set "
                "inside one. Learn a dream of the changed world."
            )
        return Dreamland(experiment, dream.checkpoints.weights(dream.checkpoints.best["step"]))

    @property
    def control(self) -> Experiment:
        """The same search, for the same shape of brain, in the real game."""
        return replace(self.experiment, table=self.experiment.evolution_table())

    def stored(self) -> Table:
        digest = sha256(b"".join(each.tobytes() for _, each in sorted(self.weights.items())))
        inside = {**self.experiment.section("inside", Inside).table(), "sha256": digest.hexdigest()}
        return {"inside": inside, "learn": self.experiment.table["learn"]}

    def arena(self, threads: int) -> Arena:
        family = cast("DreamFamily", family_of(self.experiment, threads))
        from critterlab.models.dream.arena import DreamArena
        from critterlab.models.training import with_weights

        temperature = self.experiment.section("inside", Inside).temperature
        model = with_weights(family, self.weights)
        return DreamArena(family, model, self.experiment.plan.hidden, temperature)

    def save(self, folder: Path) -> None:
        write_arrays(folder / DREAM, self.weights)


class InsideRun(EvolutionRun):
    """Its `holdout` is the real game's. It keeps a copy of its dream, and a control run."""

    @cached_property
    def training_arena(self) -> Arena:
        dream = Dreamland(self.experiment, read_arrays(self.path / DREAM, START_AGAIN))
        return dream.arena(model_threads())

    def page(self) -> Page:
        from critterlab.site.dream.inside import dreamed_upbringing

        page = super().page()
        ours = dreamed_upbringing(self.result, self.arena.headline)
        return replace(page, blocks=[*ours, *page.blocks])

    def _remarks(self) -> list[str]:
        dream, control, real = self.result["dream"], self.result["control"], self.arena.headline
        return [
            f"that is in the real game. In its dream, at temperature {dream['temperature']:g}: "
            + result_line(dream, real if real[0] in dream else ("steps", "frames")),
            f"control, the same search in the real game: {result_line(control, real)}",
            *super()._remarks(),
        ]

    def _measure(self) -> dict[str, Any]:
        courses = Split.HOLDOUT.courses(self.experiment.plan.holdout_courses)
        dreamed = summarise(self.training_arena.run(self.champion.brain.weights[None], courses))
        temperature = self.experiment.section("inside", Inside).temperature
        return {
            **super()._measure(),
            "dream": {**dreamed, "temperature": temperature},
            "control": open_run(self.path / CONTROL)["holdout"],
        }
