"""One job of a study: a condition, checked before any job starts, and run with one seed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import critterlab
from critterlab.errors import CritterlabError
from critterlab.lab.arenas import search_arenas
from critterlab.lab.experiment import Experiment, Overrides
from critterlab.lab.families import for_learning, recipe_of
from critterlab.settings import Table, fold

_ENDLESS = 1_000_000  # generations: the most that a plan allows


@dataclass(frozen=True)
class Condition:
    command: str
    experiment: Experiment
    table: Table  # all that decides its runs, but the seed
    headline: str = ""  # the world's measure that no scoring rule changes

    @staticmethod
    def checked(command: str, experiment: Experiment, changes: Overrides) -> "Condition":
        keys = {fold(key) for key in changes}
        if keys & {"seed", "learn.seed"}:
            raise CritterlabError("A study sets `seed` itself. Use --seeds N, and --seed FIRST.")
        if command != "evolve":
            experiment = for_learning(experiment, changes)
            recipe, world = _unseeded(recipe_of(experiment).table()), experiment.world_table()
            return Condition(command, experiment, {"learn": recipe, "world": world})
        until_spent = {"generations": _ENDLESS} if "budget" in keys else {}
        experiment = experiment.for_evolution({**until_spent, **changes})
        arena, _ = search_arenas(experiment, threads=1)
        table = _unseeded(experiment.evolution_table())
        return Condition(command, experiment, table, arena.headline[0])


@dataclass(frozen=True)
class Job:
    name: str
    condition: Condition
    seed: int
    folder: Path | None  # None on a machine that shares no disk with the caller
    critterlab: str = field(default_factory=lambda: version("critterlab"))


@dataclass(frozen=True)
class Done:
    result: Table
    files: Mapping[str, bytes]  # of the run, if the job had no folder


def do(job: Job) -> Done:
    if (installed := version("critterlab")) != job.critterlab:
        raise CritterlabError(f"The worker has critterlab {installed}, not {job.critterlab}.")
    if job.folder:
        return Done(_run(job, job.folder), {})
    with TemporaryDirectory() as scratch:
        result = _run(job, Path(scratch))
        paths = [path for path in Path(scratch).rglob("[!.]*") if path.is_file()]
        return Done(result, {p.relative_to(scratch).as_posix(): p.read_bytes() for p in paths})


def _run(job: Job, out: Path) -> Table:
    command, experiment = job.condition.command, job.condition.experiment
    train = critterlab.evolve if command == "evolve" else critterlab.learn
    run = train(experiment, out=out, seed=job.seed, threads=1, quiet=True)
    result = run.as_json()
    if command == "inspect":
        result |= critterlab.inspect(run, threads=1, quiet=True).as_json()
    return {key: value for key, value in result.items() if key != "run"}


def _unseeded(table: Table) -> Table:
    return {key: value for key, value in table.items() if key != "seed"}
