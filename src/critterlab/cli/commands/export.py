from pathlib import Path
from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import Json, Set, overrides, print_report

FORMATS = "brain, python, javascript, csv, gif, stills, charts, onnx or activations."


def command(
    run: Annotated[Path, typer.Argument(help="A run's folder.")],
    *,
    form: Annotated[str, typer.Option("--as", metavar="FORMAT", help=FORMATS)],
    out: Annotated[Path, typer.Option(help="The file to write; for charts, a folder.")],
    course: Annotated[int, typer.Option(help="The course that csv, gif and stills show.")] = 0,
    settings: Set = None,
    as_json: Json = False,
) -> None:
    """Write a brain, a formula, telemetry, pictures, charts or a model."""
    exported = critterlab.export(run, form, out, course=course, settings=overrides(settings))
    print_report(exported, as_json)
