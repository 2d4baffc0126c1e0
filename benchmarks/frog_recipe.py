"""The default frog over five seeds: how far it goes, and how much of that it keeps in Box2D."""

import argparse
import tempfile

import numpy as np
from box2d_walker import replay
from measuring import machine, report

import critterlab
from critterlab.worlds.courses import Split


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", help="Runs to measure. By default, it evolves them.")
    parser.add_argument("--quick", action="store_true", help="One short run, on 20 courses.")
    options = parser.parse_args()
    machine()
    with tempfile.TemporaryDirectory() as folder:
        runs = [critterlab.open_run(path) for path in options.runs] or [
            critterlab.evolve(
                "frog",
                out=f"{folder}/{seed}",
                seed=seed,
                settings={"generations": 300} if options.quick else {},
                quiet=True,
            )
            for seed in range(1 if options.quick else 5)
        ]
        rows = np.array([_measure(run, 20 if options.quick else 100) for run in runs])
    distance, upright, kept = np.median(rows, axis=0)
    report("median", f"{distance:.1f} m, {upright:.0%} upright; keeps {kept:.0%} in Box2D")


def _measure(run, courses: int) -> tuple[float, float, float]:
    holdout, brain = run["holdout"], run.champion.brain
    same = Split.HOLDOUT.courses(courses)
    ours = run.arena.run(brain.weights[None], same)["distance"].mean()
    theirs = replay(run.experiment.world, brain, same)
    kept, upright = theirs["distance"].mean() / ours, 1 - holdout["fell"]
    report(
        f"seed {run.experiment.plan.seed}, {run['seconds']:.0f} s, {run['behaviour']['gait']}",
        f"{holdout['distance']:.1f} m, {upright:.0%} upright; in Box2D "
        f"{theirs['distance'].mean():.1f} m ({kept:.0%}), {1 - theirs['fell'].mean():.0%} upright",
    )
    return holdout["distance"], upright, kept


if __name__ == "__main__":
    main()
