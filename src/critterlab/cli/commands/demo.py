from pathlib import Path
from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import Json, print_report


def command(
    chapter: Annotated[str | None, typer.Argument(help="By default, all of them.")] = None,
    *,
    out: Annotated[Path, typer.Option(help="For the runs and the site.")] = Path("critterlab-demo"),
    show: Annotated[bool, typer.Option(help="Serve the site and open it.")] = True,
    as_json: Json = False,
) -> None:
    """Train from nothing, and open a site on which it all runs."""
    print_report(critterlab.demo(chapter, out=out, show=show), as_json)
