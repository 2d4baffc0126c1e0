"""The command line. Each module in `commands` parses one command, calls `lab`, and prints."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from importlib import import_module
from inspect import Parameter, signature
from pkgutil import iter_modules
from typing import Any

import typer

from critterlab.cli import commands
from critterlab.cli.options import Trust
from critterlab.errors import CritterlabError
from critterlab.scripts.trust import trusting

BAD_INPUT = 2
_RUN_NO_SCRIPTS = ("demo", "new")


def application() -> typer.Typer:
    app = typer.Typer(
        help="A laptop lab for small simulated creatures. Start with: critterlab demo",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in iter_modules(commands.__path__):
        command = import_module(f"{commands.__name__}.{module.name}").command
        app.command(module.name)(command if module.name in _RUN_NO_SCRIPTS else _guarded(command))
    return app


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    """With `--trust`, and with a mistake in a user's Python told as bad input, at its line."""

    def run(*, trust: bool, **options: Any) -> None:
        from critterlab.scripts.pointing import pointing

        with trusting() if trust else nullcontext(), pointing():
            command(**options)

    own = signature(command)
    option = Parameter("trust", Parameter.KEYWORD_ONLY, default=False, annotation=Trust)
    vars(run)["__signature__"] = own.replace(parameters=[*own.parameters.values(), option])
    run.__doc__, run.__annotations__ = command.__doc__, {**command.__annotations__, "trust": Trust}
    return run


def main() -> None:
    try:
        application()(prog_name="critterlab")
    except CritterlabError as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(BAD_INPUT)
