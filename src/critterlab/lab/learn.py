"""Train a transformer to be a world."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING

from critterlab.lab.experiment import Experiment, Overrides
from critterlab.lab.families import family_of, for_learning
from critterlab.lab.model_run import ModelRun
from critterlab.lab.progress import gentle_interrupt, model_threads, progress_bar
from critterlab.lab.stopwatch import Stopwatch
from critterlab.lab.targets import Target
from critterlab.runs.folder import claim

if TYPE_CHECKING:
    from critterlab.models.training import Training

_SAVE_EVERY = 10.0  # s


def learn(
    target: Target | Experiment = "arcade",
    *,
    out: str | Path | None = None,
    seed: int | None = None,
    settings: Overrides | None = None,
    device: str = "auto",
    threads: int | None = None,
    quiet: bool = False,
) -> ModelRun:
    """Train a model of `target`, choose a checkpoint on validation, and audit it on holdout.

    The same call again resumes the run, or just opens it if it is finished.
    """
    experiment = target if isinstance(target, Experiment) else Experiment.load(target)
    seeded = {} if seed is None else {"learn.seed": seed}
    experiment = for_learning(experiment, {**(settings or {}), **seeded})
    family = family_of(experiment, model_threads(threads))

    from critterlab.models.devices import choose_device, torch_threads
    from critterlab.models.training import Training

    hardware = choose_device(device)
    stored = {"learn": family.recipe.table(), "world": experiment.world_table()}
    with claim(Path(out) if out else None, "model", experiment.name, stored) as folder:
        run = ModelRun(folder, family)
        if not run.finished:
            with torch_threads(family.threads):
                stopwatch = Stopwatch(folder.path)
                training = Training(family, run.checkpoints, hardware)
                _train(training, stopwatch, experiment.name, quiet=quiet)
            with progress_bar(f"{experiment.name}: the audit", quiet=quiet):
                run.conclude()
    return ModelRun(folder, family)


def _train(training: Training, stopwatch: Stopwatch, title: str, *, quiet: bool) -> None:
    saved_at = time.monotonic()
    with gentle_interrupt() as stop, progress_bar(title, training.progress, quiet=quiet) as update:
        while training.progress < 1 and not stop.is_set():
            loss = training.advance()
            update(training.progress, f"step {training.step:,}, loss {loss:.4f}")
            if time.monotonic() - saved_at > _SAVE_EVERY:
                training.save()
                stopwatch.save()
                saved_at = time.monotonic()
        training.save()
        stopwatch.save()
