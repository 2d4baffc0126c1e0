from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import Json, print_report


def command(
    name: Annotated[str, typer.Argument(help="The new file's name.")],
    *,
    source: Annotated[
        str | None,
        typer.Option("--from", help="A shipped experiment, study or body (bodies/frog) to copy."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a small working world to edit, or a copy of a shipped file."""
    print_report(critterlab.new(name, source), as_json)
