from typing import Annotated

import typer

import critterlab
from critterlab.cli.options import Json, Out, Seed, Set, Target, Threads, overrides, print_report


def command(
    target: Target,
    *,
    out: Out = None,
    seed: Seed = None,
    settings: Set = None,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda or mps.")] = "auto",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Train a transformer to be the world. Ctrl-C saves, and the same command resumes."""
    run = critterlab.learn(
        target, out=out, seed=seed, settings=overrides(settings), device=device, threads=threads
    )
    print_report(run, as_json)
