"""Look inside a model: what can be read from it, what it uses, and when it learned to."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from critterlab.errors import CritterlabError
from critterlab.lab.experiment import Overrides
from critterlab.lab.inspection import Inspection, Shelf
from critterlab.lab.model_run import ModelRun
from critterlab.lab.progress import model_threads, progress_bar
from critterlab.lab.run import Run, Trial, open_run

CHECKPOINTS = 16


def inspect(
    run: Run | str | Path,
    *,
    sites: str | Sequence[str] = (),
    variables: str | Sequence[str] = (),
    checkpoints: int | None = None,
    settings: Overrides | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Inspection:
    """Probe and steer a run of `learn`, with controls, and give a verdict on each variable.

    By default it covers every site and variable, and follows them through 16 checkpoints. The
    run keeps the result. One that no `sites`, `variables` or `settings` narrow joins its page.
    """
    opened, trial = open_run(run), Trial(overrides=settings or {}, threads=model_threads(threads))
    if not isinstance(opened, ModelRun):
        raise CritterlabError(
            f"{opened.path} holds no model to inspect. Name a run that `critterlab learn` wrote."
        )
    if checkpoints is not None and checkpoints < 2:
        raise CritterlabError(f"checkpoints is {checkpoints}, but must be at least 2.")
    best, saved = opened.checkpoints.best["step"], opened.checkpoints.steps
    steps = _spaced(saved, checkpoints or CHECKPOINTS)
    sites, variables = _names(sites), _names(variables)
    asked = {"sites": sites, "variables": variables, "settings": dict(trial.overrides)}
    shelf = Shelf(opened.path, saved, {key: value for key, value in asked.items() if value})
    kept = shelf.take()
    if kept and (not checkpoints or [each["step"] for each in kept["timeline"]] == steps):
        return kept

    subject = opened.subject(trial)
    from critterlab.models.devices import torch_threads
    from critterlab.probing.inspection import Inspector

    with (
        torch_threads(model_threads(trial.threads)),
        progress_bar(opened.name, quiet=quiet) as update,
    ):
        inspector = Inspector(subject, opened.model, best, sites, variables)
        return shelf.put(inspector.inspect(steps, update))


def _names(given: str | Sequence[str] | None) -> list[str]:
    """Each may itself be several, with commas between."""
    text = given if isinstance(given, str) else ",".join(given or ())
    return sorted({name.strip() for name in text.split(",")} - {""})


def _spaced(steps: Sequence[int], most: int) -> list[int]:
    """The first, the last, and others evenly between."""
    places = np.linspace(0, len(steps) - 1, min(most, len(steps))).round().astype(int)
    return [steps[place] for place in places]
