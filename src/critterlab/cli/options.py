"""The options that several commands share."""

import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from critterlab.errors import CritterlabError

if TYPE_CHECKING:
    from critterlab.lab.report import Report

TARGETS = "A shipped experiment, a .toml experiment or body, a .py world, or gym:ID."
Target = Annotated[str, typer.Argument(help=TARGETS)]
Out = Annotated[Path | None, typer.Option(help="The run's folder. By default, runs/NAME-NUMBER.")]
Seed = Annotated[int | None, typer.Option(help="The seed of all randomness. By default, 0.")]
Threads = Annotated[
    int | None, typer.Option(help="By default, one for each core; half that for a model.")
]
Set = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Change a setting. See: critterlab list TARGET"
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
Trust = Annotated[bool, typer.Option("--trust", help="Run the Python in someone else's run.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="By default, any free one.")]
Browser = Annotated[bool, typer.Option(help="Open the page in a browser.")]


def overrides(pairs: list[str] | None) -> dict[str, Any]:
    """A value is read as TOML. If it is not TOML, it is text, so words need no quotes."""
    settings = {}
    for pair in pairs or []:
        key, equals, text = (part.strip() for part in pair.partition("="))
        if not equals or not key:
            raise CritterlabError(f"--set takes KEY=VALUE, as in generations=50, but got '{pair}'.")
        try:
            settings[key] = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            settings[key] = text
    return settings


def print_report(report: "Report", as_json: bool) -> None:
    typer.echo(report.json() if as_json else str(report))
