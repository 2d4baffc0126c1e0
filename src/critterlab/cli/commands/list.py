from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import Json, Set, overrides, print_report


def command(
    target: Annotated[str | None, typer.Argument(help="The target to explain.")] = None,
    *,
    settings: Set = None,
    as_json: Json = False,
) -> None:
    """List what ships, or explain a target's settings."""
    print_report(critterlab.list(target, settings=overrides(settings)), as_json)
