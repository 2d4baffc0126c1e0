from pathlib import Path
from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import Json, Set, Target, Threads, overrides, print_report


def command(
    target: Target,
    *,
    ticks: Annotated[int | None, typer.Option(help="By default, the world's steps.")] = None,
    clips: Annotated[int, typer.Option(help="How many to record.")] = 1,
    seed: Annotated[int, typer.Option(help="The first clip's course.")] = 0,
    start: Annotated[Path | None, typer.Option(help="A flock, as a CSV of x, y, vx, vy.")] = None,
    out: Annotated[Path | None, typer.Option(help="The .npz or .csv file to write.")] = None,
    settings: Set = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Record clips of a world, with their ground truth."""
    recording = critterlab.simulate(
        target,
        ticks=ticks,
        clips=clips,
        seed=seed,
        start=start,
        out=out,
        settings=overrides(settings),
        threads=threads,
    )
    print_report(recording, as_json)
