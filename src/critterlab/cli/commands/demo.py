from pathlib import Path
from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import Json, Seed, print_report


def command(
    chapter: Annotated[str | None, typer.Argument(help="frog, flappy, dream or flock.")] = None,
    *,
    out: Annotated[Path, typer.Option(help="For the runs and the site.")] = Path("critterlab-demo"),
    show: Annotated[bool, typer.Option(help="Serve the site and open it.")] = True,
    full: Annotated[bool, typer.Option("--full", help="Add the studies over many seeds.")] = False,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Train from nothing, and open a site on which it all runs."""
    print_report(critterlab.demo(chapter, out=out, seed=seed or 0, show=show, full=full), as_json)
