"""Run conditions over seeds, and compare them."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from critterlab.errors import CritterlabError, suggestion
from critterlab.lab.experiment import Experiment, Overrides
from critterlab.lab.families import parts_for
from critterlab.lab.progress import progress_bar, thread_count
from critterlab.lab.study_jobs import Condition, Done, Job, do
from critterlab.lab.study_run import DESIGN, StudyRun
from critterlab.lab.targets import Target, portable
from critterlab.runs.files import write_json
from critterlab.runs.folder import RunFolder, claim
from critterlab.settings import Table, check, flattened, fold, read_toml, shipped
from critterlab.studies.cluster import connect
from critterlab.studies.design import Design, Variant
from critterlab.studies.ledger import Ledger, job_name
from critterlab.studies.local import run_locally
from critterlab.studies.pool import Failure

_ONLY_IN_A_STUDY = {"experiment", "grid", "conditions", "seeds", "measures"}
_SCORES = ("score", "validation", "best", "median", "training", "gap")


def study(
    target: Target,
    *,
    seeds: int | None = None,
    out: str | Path | None = None,
    seed: int | None = None,
    settings: Overrides | None = None,
    scheduler: str | None = None,
    reuse: Sequence[str | Path] = (),
    threads: int | None = None,
    quiet: bool = False,
) -> StudyRun:
    """Run a study, or any one experiment, with `seeds` seeds from `seed` up.

    Jobs go to `threads` local processes, or to the Dask `scheduler`. The same call again does only
    those that are missing or failed. A job that a study in `reuse` has finished is copied.
    """
    target, settings = portable(target, settings)
    name, design = _design(target, seeds, settings)
    conditions = {each.name: _checked(design, each) for each in design.variants()}
    _require_fairness(design, conditions, target)
    processes, first = thread_count(threads), seed or 0
    if not 0 <= first < 2**62:
        raise CritterlabError(f"seed is {first}, but must be from 0 to {2**62 - 1}.")
    lenders = [Ledger(RunFolder.open(Path(folder)).path) for folder in reuse]
    tables = {label: condition.table for label, condition in conditions.items()}
    stored = {"command": design.command, "seed": first, "seeds": design.seeds, "conditions": tables}

    with ExitStack() as stack:
        cluster = stack.enter_context(connect(scheduler)) if scheduler else None
        folder = stack.enter_context(
            claim(Path(out) if out else None, "study", name, stored, ("seeds",))
        )
        headline = next(iter(conditions.values())).headline
        write_json(folder.path / DESIGN, {"headline": headline, "design": design.table()})
        ledger = Ledger(folder.path.resolve())
        jobs = _missing(conditions, range(first, first + design.seeds), ledger, lenders)
        if cluster:
            if jobs and not cluster.has_workers and not quiet:
                print(f"{name}: waiting for a worker to join {scheduler}", file=sys.stderr)
            start = partial(cluster.run, do, [replace(job, folder=None) for job in jobs])
        else:
            start = partial(run_locally, do, jobs, processes)
        with closing(start()) as outcomes:
            _record(outcomes, len(jobs), folder, quiet=quiet)
        run = StudyRun(folder)
        run.conclude()
    return run


def _design(target: str, seeds: int | None, overrides: Overrides) -> tuple[str, Design]:
    """The study that `target` names, with its grid written out and `--set` on top."""
    path = shipped("studies").get(fold(target).replace("_", "-"), Path(target))
    table = read_toml(path) if path.suffix.lower() == ".toml" else {}
    if not table.keys() & _ONLY_IN_A_STUDY:
        experiment = _load(target)
        learned = parts_for(experiment) and "strategy" not in experiment.table
        table = {"experiment": target, "command": "learn" if learned else "evolve"}
        table |= {"description": experiment.description, "conditions": [{"name": experiment.name}]}
        path = Path(f"{experiment.name}.toml")
    design = check(Design, table | ({} if seeds is None else {"seeds": seeds}), target)
    on_top = {fold(key): value for key, value in flattened(overrides).items()}
    written_out = [
        _beside(path.parent, {"experiment": each.experiment, **each.settings})
        | on_top
        | {"name": each.name}
        for each in design.variants()
    ]
    return path.stem, design.model_copy(
        update={"settings": {}, "grid": {}, "conditions": tuple(written_out)}
    )


def _load(target: str) -> Experiment:
    known = [*shipped("studies"), *shipped("experiments")]
    if not {".", ":"} & set(target) and fold(target).replace("_", "-") not in known:
        raise CritterlabError(
            f"'{target}' is no shipped study or experiment. {suggestion(target, known)}"
        )
    return Experiment.load(target)


def _beside(folder: Path, settings: Table) -> Table:
    """A file that a study names is found from the study's own folder."""

    def found(value: Any) -> Any:
        is_file = isinstance(value, str) and value.lower().endswith((".toml", ".py"))
        return str(folder / value) if is_file else value

    return {key: found(value) for key, value in settings.items()}


def _checked(design: Design, variant: Variant) -> Condition:
    try:
        return Condition.checked(
            design.command, Experiment.load(variant.experiment), variant.settings
        )
    except CritterlabError as error:
        raise CritterlabError(f"In the condition '{variant.name}': {error}") from None


def _require_fairness(design: Design, conditions: Mapping[str, Condition], source: object) -> None:
    if design.command != "evolve":
        return
    first, *others = (condition.table for condition in conditions.values())
    compared = design.measures[0] if design.measures else ""
    if compared.endswith(_SCORES) and any(each["world"] != first["world"] for each in others):
        raise CritterlabError(
            f"{source}: {compared} is a score, and these conditions have different rules. "
            "Put first in `measures` one that no rule changes, such as holdout.completion_rate."
        )
    rivals = [each for each in others if each["strategy"]["name"] != first["strategy"]["name"]]
    if rivals and not all("budget" in each for each in (first, *rivals)):
        raise CritterlabError(
            f"{source} compares strategies, whose generations cost different amounts. Give them "
            "the same number of creature-steps, as with --set budget=30000000."
        )


def _missing(
    conditions: Mapping[str, Condition], seeds: range, ledger: Ledger, lenders: Sequence[Ledger]
) -> list[Job]:
    """Seed by seed, so that an unfinished study has as many of each condition."""
    jobs = {}
    for seed in seeds:
        for condition in conditions.values():
            name = job_name(condition.command, condition.table, seed)
            for lender in lenders:
                ledger.borrow(name, lender)
            if not ledger.is_done(name):
                jobs[name] = Job(name, condition, seed, ledger.run_folder(name))
    return list(jobs.values())


def _record(
    outcomes: Iterator[tuple[Job, Done | Failure]], count: int, folder: RunFolder, *, quiet: bool
) -> None:
    ledger, failed, unchecked = Ledger(folder.path), 0, True
    with progress_bar(folder.name, quiet=quiet) as update:
        for ended, (job, outcome) in enumerate(outcomes, start=1):
            if isinstance(outcome, Failure):
                ledger.fail(job.name, outcome)
                failed += 1
            else:
                ledger.succeed(job.name, outcome.result, outcome.files)
                if unchecked:  # a misspelt measure should cost one job, not all of them
                    StudyRun(folder).require_measures()
                    unchecked = False
            update(ended / count, f"{ended} of {count} jobs" + f", {failed} failed" * bool(failed))
