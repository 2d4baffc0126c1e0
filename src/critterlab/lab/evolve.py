"""Evolve a brain."""

import time
from pathlib import Path

from critterlab.evolution.journal import Journal
from critterlab.evolution.search import Search
from critterlab.lab.arenas import search_arenas
from critterlab.lab.evolution_run import EvolutionRun
from critterlab.lab.experiment import Experiment, Overrides
from critterlab.lab.progress import gentle_interrupt, progress_bar, thread_count
from critterlab.lab.stopwatch import Stopwatch
from critterlab.runs.files import write_json
from critterlab.runs.folder import claim
from critterlab.worlds.brain import Brain

_SAVE_EVERY = 2.0  # s


def evolve(
    target: str | Path | Experiment = "frog",
    *,
    out: str | Path | None = None,
    seed: int | None = None,
    settings: Overrides | None = None,
    start: str | Path | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> EvolutionRun:
    """Evolve a brain for `target`, from nothing or from the brain file `start`.

    The same call again resumes the run, or just opens it if it is finished.
    """
    experiment = target if isinstance(target, Experiment) else Experiment.load(target)
    ancestor = Brain.read(Path(start)) if start else None
    implied = {"hidden": ancestor.sizes[1:-1]} if ancestor else {}
    seeded = {} if seed is None else {"seed": seed}
    experiment = experiment.for_evolution({**(settings or {}), **implied, **seeded})
    plan, strategy, stored = experiment.plan, experiment.strategy, experiment.evolution_table()

    arena, lessons = search_arenas(experiment, thread_count(threads))
    if ancestor:
        ancestor.require_fit(arena.sizes[0], arena.sizes[-1], start)
        stored["ancestor"] = ancestor.sha256

    path = Path(out) if out else None
    with claim(path, "evolution", experiment.name, stored, ("generations", "budget")) as folder:
        journal = Journal(folder.path)
        if ancestor:
            write_json(folder.path / "ancestor.json", ancestor.as_json())
        origin = ancestor.weights if ancestor else None
        search = Search(plan, strategy, arena, journal, origin, lessons)
        run = EvolutionRun(folder, journal)
        if search.progress < 1 or not run.finished:
            stopwatch = Stopwatch(folder.path)
            _search(search, stopwatch, experiment.name, quiet=quiet)
            run.conclude(arena, stopwatch)
    return EvolutionRun(folder, journal)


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
