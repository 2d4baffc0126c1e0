from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import Browser, Port, Set, overrides


def command(
    target: Annotated[str, typer.Argument(help="A run, or a target.")],
    *,
    settings: Set = None,
    port: Port = 0,
    browser: Browser = True,
) -> None:
    """Play a world by keyboard or touch, beside its champion."""
    critterlab.play(target, settings=overrides(settings), port=port, browser=browser, wait=True)
