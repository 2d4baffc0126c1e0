from pathlib import Path
from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import Browser, Port


def command(
    runs: Annotated[
        list[Path] | None, typer.Argument(help="Runs, or a site. By default, the latest run.")
    ] = None,
    *,
    port: Port = 0,
    browser: Browser = True,
) -> None:
    """Open runs in a browser, even while they are going."""
    critterlab.show(*runs or [], port=port, browser=browser, wait=True)
