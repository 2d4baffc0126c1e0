from pathlib import Path
from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import Json, Out, Set, overrides, print_report


def command(
    target: Annotated[str, typer.Argument(help="A shipped study, a study file, or an experiment.")],
    *,
    seeds: Annotated[int | None, typer.Option(help="By default, the study's own, or 10.")] = None,
    out: Out = None,
    seed: Annotated[int | None, typer.Option(help="The first seed. By default, 0.")] = None,
    settings: Set = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the jobs on this Dask scheduler.")
    ] = None,
    reuse: Annotated[
        list[Path] | None, typer.Option(metavar="STUDY", help="Copy the jobs that it has finished.")
    ] = None,
    threads: Annotated[
        int | None, typer.Option(help="Jobs at once. By default, one for each core.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Compare settings over many seeds. The same command resumes."""
    run = critterlab.study(
        target,
        seeds=seeds,
        out=out,
        seed=seed,
        settings=overrides(settings),
        scheduler=scheduler,
        reuse=reuse or (),
        threads=threads,
    )
    print_report(run, as_json)
