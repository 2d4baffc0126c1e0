"""A run of `evolve`: its champion, its results and its page."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from critterlab.errors import CritterlabError
from critterlab.evolution import behaviour
from critterlab.evolution.curse import Curse
from critterlab.evolution.evaluation import result_line, summarise
from critterlab.evolution.journal import Journal
from critterlab.evolution.selection import Champion, select, validate
from critterlab.kernel import Words, default_threads
from critterlab.lab.arenas import arena_for
from critterlab.lab.ranking import Ranking, rank
from critterlab.lab.run import Exporter, Run, Trial
from critterlab.lab.stopwatch import Stopwatch, seconds_spent
from critterlab.runs.files import read_arrays, read_json, write_arrays, write_json
from critterlab.runs.folder import RunFolder
from critterlab.worlds.arena import Arena, KernelArena
from critterlab.worlds.brain import Brain, Weights
from critterlab.worlds.courses import Split
from critterlab.worlds.simulation import Simulation

if TYPE_CHECKING:
    from critterlab.site.charts import Chart
    from critterlab.site.page import Page

RESULT, CHAMPION, RECORDING = "result.json", "champion.json", "recording.safetensors"
SHOWCASE_COURSE = 0
_REDO = f"Delete {RESULT} and run the same evolve command, which writes it again."


class EvolutionRun(Run):
    """While the search is unfinished, its champion and results are those of the story so far."""

    def __init__(self, folder: RunFolder, journal: Journal | None = None) -> None:
        super().__init__(folder)
        self.journal = journal or Journal(folder.path)

    @property
    def finished(self) -> bool:
        return self._stored_result() is not None

    @cached_property
    def arena(self) -> Arena:
        return arena_for(self.experiment, self.experiment.plan.hidden, default_threads())

    @cached_property
    def training_arena(self) -> Arena:
        """Where the brains evolved, and where the champion is chosen."""
        return self.arena

    @cached_property
    def champion(self) -> Champion:
        if result := self._stored_result():
            chosen, brain = result["champion"], Brain.read(self.path / CHAMPION)
            return Champion(brain, chosen["generation"], chosen["validation"])
        if not self.journal.generations:
            raise CritterlabError(f"{self.path} has no saved generation yet. Evolve it first.")
        return select(self.training_arena, self.experiment.plan, self.journal.generations)

    @cached_property
    def result(self) -> dict[str, Any]:
        return self._stored_result() or self._measure()

    @cached_property
    def recording(self) -> Words:
        """The champion on the showcase course, as training's own kernel played it."""
        if self.finished:
            return read_arrays(self.path / RECORDING, _REDO)["episode"]
        return self._record()

    @cached_property
    def traces(self) -> list[behaviour.Trace]:
        """The champion over time on holdout courses, in a world that has gaits."""
        if not (isinstance(self.arena, KernelArena) and behaviour.has_gait(self.arena.simulation)):
            return []
        courses = Split.HOLDOUT.courses(self.experiment.plan.holdout_courses)
        return behaviour.follow(Simulation(self.arena.world), self.champion.brain, courses)

    def conclude(self, arena: Arena, training_arena: Arena, stopwatch: Stopwatch) -> None:
        """Choose the champion, and only then measure it on holdout. The result is written last."""
        self.arena, self.training_arena = arena, training_arena
        champion = self.champion
        stopwatch.save()
        write_json(self.path / CHAMPION, champion.brain.as_json())
        write_arrays(self.path / RECORDING, {"episode": self.recording})
        write_json(self.path / RESULT, self.result)

    def evaluate(self, trial: Trial) -> Ranking:
        return rank(self.experiment, {str(self.path): self.champion.brain}, trial)

    def exporters(self) -> Mapping[str, Exporter]:
        from critterlab.lab.brain_exports import BrainExports

        return BrainExports(self.experiment, self.champion.brain).by_format()

    def charts(self) -> Mapping[str, Chart]:
        from critterlab.site.evolution import charts

        return charts.of_search(
            self.arena, self.experiment.plan, self.journal, self.champion, self.traces
        )

    def page(self) -> Page:
        from critterlab.site.evolution.evolved import Evolved
        from critterlab.site.evolution.page import evolution_page

        return evolution_page(
            Evolved(
                name=self.name,
                world=self.experiment.controlled_world,
                plan=self.experiment.plan,
                settings=self.folder.settings,
                generations=self.journal.generations,
                champion=self.champion,
                recording=self.recording,
                result=self.result,
                finished=self.finished,
                charts=self.charts(),
                traces=self.traces,
            )
        )

    def as_json(self) -> dict[str, Any]:
        return {"run": str(self.path), **self.result, "seconds": seconds_spent(self.path)}

    def __str__(self) -> str:
        result, holdout = self.as_json(), self.result["holdout"]
        return "\n".join([
            f"{self.path}: the champion is from generation {result['champion']['generation']:,} of "
            f"{result['generations']:,} ({result['steps']:,} steps in {result['seconds']:,.1f} s)",
            f"holdout {result_line(holdout, self.arena.headline)} "
            f"({holdout['courses']:,} courses, never used for selection)",
            *self._remarks(),
            "1 seed, so run a study before comparing",
        ])  # fmt: skip

    def _record(self) -> Words:
        simulation = Simulation(self.experiment.controlled_world)
        return simulation.record(self.champion.brain, SHOWCASE_COURSE)

    def _remarks(self) -> list[str]:
        gait = [behaviour.verdict(self.result["behaviour"])] if "behaviour" in self.result else []
        curse = Curse.of(self.journal.generations, self.champion.validation)
        return [*gait, str(curse)] if curse.flagged else gait

    def _measure(self) -> dict[str, Any]:
        champion, last = self.champion, self.journal.generations[-1]
        holdout = self._holdout(champion.brain.weights)
        latest = {"validation": champion.validation, "holdout": holdout}
        if last.number != champion.generation:
            [validation] = validate(self.training_arena, self.experiment.plan, last.leader[None])
            latest = {"validation": float(validation), "holdout": self._holdout(last.leader)}
        return {
            "champion": {
                "sha256": champion.brain.sha256,
                "generation": champion.generation,
                "validation": champion.validation,
            },
            "generations": len(self.journal.generations),
            "steps": self.journal.steps,
            "broken_episodes": int(sum(row.figures["broken"] for row in self.journal.generations)),
            "holdout": holdout,
            **({"behaviour": behaviour.audit(self.traces)} if self.traces else {}),
            "winners_curse": Curse.of(self.journal.generations, champion.validation).as_json(),
            "latest": latest,
            "last_generation": {k: v for k, v in last.figures.items() if k != "validation"},
        }

    def _holdout(self, brain: Weights) -> dict[str, float]:
        courses = Split.HOLDOUT.courses(self.experiment.plan.holdout_courses)
        return summarise(self.arena.run(brain[None], courses))

    def _stored_result(self) -> dict[str, Any] | None:
        """A result from before the run was extended no longer counts."""
        if not (self.path / RESULT).exists():
            return None
        result: dict[str, Any] = read_json(self.path / RESULT, _REDO)
        return result if result.get("generations") == len(self.journal.generations) else None
