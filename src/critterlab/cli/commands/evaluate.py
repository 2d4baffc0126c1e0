from pathlib import Path
from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import Json, Set, Threads, overrides, print_report


def command(
    subjects: Annotated[list[Path], typer.Argument(help="Runs or brain files.")],
    *,
    world: Annotated[str | None, typer.Option(help="The target to try them in.")] = None,
    courses: Annotated[int | None, typer.Option(help="How many holdout courses.")] = None,
    course_seed: Annotated[int, typer.Option(help="The first holdout course.")] = 0,
    settings: Set = None,
    chart: Annotated[Path | None, typer.Option(help="An SVG, PDF or PNG of the failures.")] = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Score on holdout courses, rank several brains, or audit a model."""
    report = critterlab.evaluate(
        *subjects,
        world=world,
        courses=courses,
        course_seed=course_seed,
        settings=overrides(settings),
        chart=chart,
        threads=threads,
    )
    print_report(report, as_json)
