from pathlib import Path
from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import Json, print_report


def command(
    runs: Annotated[list[Path], typer.Argument(help="Run folders.")],
    *,
    out: Annotated[Path, typer.Option(help="The site's folder.")] = Path("site"),
    text: Annotated[Path | None, typer.Option(help="Your Markdown, around named figures.")] = None,
    as_json: Json = False,
) -> None:
    """Write a static site on which the runs are live."""
    print_report(critterlab.publish(*runs, out=out, text=text), as_json)
