"""The dream: time to an accurate height, dreamed frames a second, and a whole default run.

The peers are the write-up's optimiser and plain embeddings, each at our size and on our data.
`--quick` tries only the first recipe and the last, for 12 s each, and cuts
the whole run to 100 updates.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from measuring import best_of, command, machine, report

from critterlab.lab.experiment import Experiment
from critterlab.lab.families import family_of, for_learning
from critterlab.models.checkpoints import Checkpoints
from critterlab.models.dream.dreaming import Dream
from critterlab.models.training import Training
from critterlab.worlds.courses import Split
from critterlab.worlds.playing import RealGame

QUICK = "--quick" in sys.argv
PATIENCE = 12 if QUICK else 120  # s of training
GOALS = (0.95,) if QUICK else (0.95, 0.97)
ADAMW = {"optimiser": "adamw", "schedule": "cosine", "rate": 0.003}
RECIPES = {
    "ours": {},
    "AdamW, cosine": ADAMW,
    "plain embeddings": {"embedding": "plain"},
    "both, as in the write-up": {**ADAMW, "embedding": "plain"},
}


def family_with(settings):
    return family_of(for_learning(Experiment.load("arcade"), settings), threads=1)


def times_to_goals(settings):
    """CPU seconds to each goal that it reaches on validation, and the last accuracy."""
    family, spent, reached = family_with({**settings, "checkpoints": 1}), 0.0, {}
    with TemporaryDirectory() as folder:
        training = Training(family, Checkpoints(Path(folder)), torch.device("cpu"))
        while spent < PATIENCE and len(reached) < len(GOALS) and training.progress < 1:
            start = time.process_time()
            for _ in range(25):
                training.advance()
            spent += time.process_time() - start
            with torch.no_grad():
                exact = family.validate(training.model)["bird_y_exact"]
            reached = {goal: spent for goal in GOALS if exact >= goal} | reached
    return reached, exact, spent


def learning():
    names = list(RECIPES)[:: len(RECIPES) - 1 if QUICK else 1]
    results = {name: times_to_goals(RECIPES[name]) for name in names}
    for goal in GOALS:
        ours = results["ours"][0].get(goal)
        for name, (reached, exact, spent) in results.items():
            seconds = reached.get(goal, spent)
            ratio = f", {seconds / ours:.1f}x ours" if ours else ""
            stuck = "" if goal in reached else f" or more (it was at {exact:.1%})"
            report(f"height {goal:.0%} exact, one core: {name}", f"{seconds:.1f} s{ratio}{stuck}")


def dreaming():
    """The peer has no cache, and reads all the frames that its blocks can reach, as ours does."""
    family = family_with({})
    model, recipe = family.untrained().requires_grad_(False), family.recipe
    for count, steps in ((1, 200), (1000, 10)):
        courses = Split.SHOWCASE.courses(count)
        dream = Dream(model, family.sight, RealGame(family.sight, courses).frames, courses)
        rest = np.zeros((count, 1), np.int16)
        cached = best_of(3, lambda d=dream, r=rest, n=steps: [d.step(r) for _ in range(n)]) / steps
        past = torch.zeros(count, recipe.layers * recipe.context, 3, dtype=torch.long)
        uncached = best_of(5 if count == 1 else 1, lambda p=past: model(p, p[..., :1], p))
        figure = f"{count / cached:,.0f}, {uncached / cached:.1f}x as many as with no cache"
        report(f"dreamed frames a second, one core, batch {count:,}", figure)


def whole_run():
    brief = ("--set", "updates=100", "--set", "holdout_episodes=100") if QUICK else ()
    with TemporaryDirectory() as folder:
        run = command("learn", "arcade", "--out", "dream", "--json", *brief, folder=folder)
        audit = run["holdout"]
        report(
            f"learn arcade, {run['updates']:,} updates",
            f"{run['seconds']:.0f} s training, {run.seconds:.0f} s in all, {run.megabytes:.0f} MB",
        )
        report(
            "  height exact, drift, phantom deaths, collisions missed",
            f"{audit['accuracy']['bird_y']:.2%}, {audit['drift']['bird_y']:.2f} px, "
            f"{audit['phantom_deaths']}, {audit['missed_collisions']} of {audit['collisions']}",
        )
        if not QUICK:
            inside = command("evolve", "--inside", "dream", "--json", folder=folder)
            real, control = inside["holdout"]["steps"], inside["control"]["steps"]
            figure = (
                f"{inside.seconds:.0f} s; {real:.0f} real frames, {real / control:.0%} of control"
            )
            report("evolve --inside", figure)


if __name__ == "__main__":
    machine()
    torch.set_num_threads(1)
    learning()
    dreaming()
    whole_run()
