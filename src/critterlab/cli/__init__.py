"""The command line. Each module in `commands` parses one command, calls `lab`, and prints."""

import sys
from importlib import import_module
from pkgutil import iter_modules

import typer

from critterlab.cli import commands
from critterlab.errors import CritterlabError

BAD_INPUT = 2


def application() -> typer.Typer:
    app = typer.Typer(
        help="A laptop lab for small simulated creatures. Start with: critterlab demo",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in iter_modules(commands.__path__):
        app.command(module.name)(import_module(f"{commands.__name__}.{module.name}").command)
    return app


def main() -> None:
    try:
        application()(prog_name="critterlab")
    except CritterlabError as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(BAD_INPUT)
