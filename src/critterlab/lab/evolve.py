"""Evolve a brain."""

import time
from pathlib import Path

from critterlab.errors import CritterlabError
from critterlab.evolution.journal import Journal
from critterlab.evolution.search import Search
from critterlab.evolution.strategies.guarded import Guarded
from critterlab.lab.arenas import search_arenas
from critterlab.lab.evolution_run import EvolutionRun
from critterlab.lab.experiment import Experiment, Overrides
from critterlab.lab.inside import CONTROL, Dreamland
from critterlab.lab.progress import gentle_interrupt, model_threads, progress_bar, thread_count
from critterlab.lab.run import Run, run_class
from critterlab.lab.stopwatch import Stopwatch
from critterlab.lab.targets import Target
from critterlab.runs.files import write_json
from critterlab.runs.folder import claim
from critterlab.worlds.brain import Brain, weight_count
from critterlab.worlds.gym.environment import Environment

_SAVE_EVERY = 2.0  # s


def evolve(
    target: Target | Experiment | None = None,
    *,
    out: str | Path | None = None,
    seed: int | None = None,
    settings: Overrides | None = None,
    start: str | Path | None = None,
    inside: Run | str | Path | None = None,
    temperature: float | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> EvolutionRun:
    """Evolve a brain for `target` (by default the frog), from nothing or from the brain `start`.

    With `inside`, a run of `learn`, it evolves in that dream, and `target` gives only the search.
    The same call again resumes the run, or just opens it if it is finished.
    """
    ancestor = Brain.read(Path(start)) if start else None
    implied = {"hidden": ancestor.sizes[1:-1]} if ancestor else {}
    changes = {**(settings or {}), **implied, **({} if seed is None else {"seed": seed})}
    named = target if target is None or isinstance(target, Experiment) else Experiment.load(target)
    dream = Dreamland.enter(inside, named, changes, temperature) if inside else None
    experiment = dream.experiment if dream else _awake(named, temperature).for_evolution(changes)
    plan, strategy, stored = experiment.plan, experiment.strategy, experiment.evolution_table()

    real, lessons = search_arenas(experiment, thread_count(threads))
    arena = dream.arena(model_threads(threads)) if dream else real
    stored |= dream.stored() if dream else {}
    if ancestor:
        ancestor.require_fit(arena.sizes[0], arena.sizes[-1], start)
        stored["ancestor"] = ancestor.sha256

    path = Path(out) if out else None
    awake = "gym evolution" if isinstance(experiment.rules, Environment) else "evolution"
    kind = "dreamed evolution" if dream else awake
    opened: type[EvolutionRun] = run_class(kind)
    with claim(path, kind, experiment.name, stored, ("generations", "budget", "goal")) as folder:
        journal = Journal(folder.path)
        if ancestor:
            write_json(folder.path / "ancestor.json", ancestor.as_json())
        if dream:
            dream.save(folder.path)
            evolve(
                dream.control, out=folder.path / CONTROL, start=start, threads=threads, quiet=True
            )
        origin = ancestor.weights if ancestor else None
        guarded = Guarded(inner=strategy, shape=(plan.population, weight_count(arena.sizes)))
        search = Search(plan, guarded, arena, journal, origin, lessons)
        run = opened(folder, journal)
        if search.progress < 1 or not run.finished:
            stopwatch = Stopwatch(folder.path)
            _search(search, stopwatch, experiment.name, quiet=quiet)
            run.conclude(real, arena, stopwatch)
    return opened(folder, journal)


def _awake(named: Experiment | None, temperature: float | None) -> Experiment:
    if temperature is not None or (named and "inside" in named.table):
        raise CritterlabError("A temperature is a dream's setting. Name the dream: --inside RUN")
    return named or Experiment.load("frog")


def _search(search: Search, stopwatch: Stopwatch, title: str, *, quiet: bool) -> None:
    journal, saved_at = search.journal, time.monotonic()
    with gentle_interrupt() as stop, progress_bar(title, search.progress, quiet=quiet) as update:
        try:
            while search.progress < 1 and not stop.is_set():
                latest = search.advance()
                update(
                    search.progress,
                    f"generation {latest.number}, best {latest.figures['best']:,.1f}",
                )
                if time.monotonic() - saved_at > _SAVE_EVERY:
                    journal.save()
                    stopwatch.save()
                    saved_at = time.monotonic()
        finally:
            journal.save()
            stopwatch.save()
            journal.write_history()
