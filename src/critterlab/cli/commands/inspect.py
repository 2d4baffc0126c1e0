from pathlib import Path
from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import Json, Set, Threads, overrides, print_report

Names = list[str] | None


def command(
    run: Annotated[Path, typer.Argument(help="A run of learn.")],
    *,
    sites: Annotated[Names, typer.Option("--site", help="Only this site. May be repeated.")] = None,
    variables: Annotated[Names, typer.Option("--variable", help="Only this variable.")] = None,
    checkpoints: Annotated[int | None, typer.Option(help="The most to follow: 16.")] = None,
    settings: Set = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Probe and steer a model, with controls: what can be read in it, and what does it use?"""
    inspection = critterlab.inspect(
        run,
        sites=sites or (),
        variables=variables or (),
        checkpoints=checkpoints,
        settings=overrides(settings),
        threads=threads,
    )
    print_report(inspection, as_json)
