from pathlib import Path
from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import Json, Out, Seed, Set, Target, Threads, overrides, print_report


def command(
    target: Target,
    *,
    out: Out = None,
    seed: Seed = None,
    settings: Set = None,
    start: Annotated[Path | None, typer.Option(help="A brain file to start from.")] = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Evolve a brain. Ctrl-C saves, and the same command resumes."""
    run = critterlab.evolve(
        target, out=out, seed=seed, settings=overrides(settings), start=start, threads=threads
    )
    print_report(run, as_json)
