from pathlib import Path
from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import TARGETS, Json, Out, Seed, Set, Threads, overrides, print_report
from critterlab.errors import CritterlabError


def command(
    target: Annotated[str | None, typer.Argument(help=TARGETS)] = None,
    *,
    out: Out = None,
    seed: Seed = None,
    settings: Set = None,
    start: Annotated[Path | None, typer.Option(help="A brain file to start from.")] = None,
    inside: Annotated[
        Path | None, typer.Option(help="A dream to evolve in: a run of learn.")
    ] = None,
    temperature: Annotated[float | None, typer.Option(help="The dream's. By default, 0.")] = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Evolve a brain. Ctrl-C saves, and the same command resumes."""
    if not (target or inside):
        raise CritterlabError("Name what to evolve, as in: critterlab evolve frog")
    run = critterlab.evolve(
        target,
        out=out,
        seed=seed,
        settings=overrides(settings),
        start=start,
        inside=inside,
        temperature=temperature,
        threads=threads,
    )
    print_report(run, as_json)
