"""The formats in which a brain, or one of its episodes, leaves a run. They serve every world."""

from dataclasses import dataclass
from pathlib import Path

from critterlab.errors import CritterlabError
from critterlab.kernel import Words
from critterlab.lab.experiment import Experiment
from critterlab.lab.run import Exporter, Trial
from critterlab.runs.files import to_csv, write_bytes, write_json, write_text
from critterlab.site import pictures
from critterlab.worlds import formula, readouts
from critterlab.worlds.brain import Brain
from critterlab.worlds.simulation import Simulation


@dataclass(frozen=True)
class BrainExports:
    experiment: Experiment
    brain: Brain

    def by_format(self) -> dict[str, Exporter]:
        return {
            "brain": lambda out, _: write_json(out, self.brain.as_json()),
            "python": lambda out, _: write_text(out, formula.python(self.brain, *self._names())),
            "javascript": lambda out, _: write_text(
                out, formula.javascript(self.brain, *self._names())
            ),
            "csv": self._telemetry,
            "gif": lambda out, trial: write_bytes(out, pictures.gif(*self._replay(trial))),
            "stills": lambda out, trial: write_bytes(out, pictures.stills(*self._replay(trial))),
        }

    def _names(self) -> tuple[list[str], tuple[str, ...]]:
        simulation = Simulation(self.experiment.controlled_world)
        return simulation.names(readouts.senses), simulation.programs.actions

    def _replay(self, trial: Trial) -> tuple[Simulation, Words]:
        if not 0 <= trial.course_seed < 2**32:
            raise CritterlabError(
                f"The course is {trial.course_seed}, but must be from 0 to 2**32 - 1."
            )
        simulation = Simulation(self.experiment.changed(trial.overrides).controlled_world)
        inputs, outputs = simulation.brain_sizes(())
        self.brain.require_fit(inputs, outputs, self.experiment.name)
        return simulation, simulation.record(self.brain, trial.course_seed)

    def _telemetry(self, out: Path, trial: Trial) -> None:
        """A row for each step: what the brain sensed, what it did, and the ground truth."""
        simulation, recording = self._replay(trial)
        before, actions = recording[:-1], simulation.programs.actions
        outputs = simulation.activations(before, self.brain)[:, -len(actions) :]
        columns = {"step": before[:, 1] + 1, **simulation.read(readouts.senses, before)}
        columns |= {
            f"output_{name}": column for name, column in zip(actions, outputs.T, strict=True)
        }
        for name, column in simulation.read(readouts.variables, before).items():
            columns[f"true_{name}" if name in columns else name] = column
        rows = zip(*columns.values(), strict=True)
        write_text(out, to_csv(dict(zip(columns, row, strict=True)) for row in rows))
