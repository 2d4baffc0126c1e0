"""The page of an evolution run, section by section."""

from collections.abc import Iterator

import tomli_w

from critterlab.evolution.evaluation import percent
from critterlab.site.evolution.evolved import Evolved
from critterlab.site.live import brain_file
from critterlab.site.page import Asset, Block, Code, Facts, Figure, Heading, Page, Text, Widget


def evolution_page(run: Evolved) -> Page:
    brain, generations = run.champion.brain, len(run.generations)
    lede = (
        f"Nobody told this creature how to move. Its brain is {len(brain.weights):,} numbers, "
        f"found by {generations:,} generations of trial and error. It is running in your browser."
    )
    blocks = [*_champion(run), *_learning(run), *_method(run)]
    return Page(run.name, run.name, lede, blocks, run.finished)


def _champion(run: Evolved) -> Iterator[Block]:
    (measure, unit), holdout = run.world.headline, run.result["holdout"]
    yield Figure(
        "champion",
        "The champion",
        "live",
        Widget("creature", {"world": run.live, "brain": brain_file(run.champion.brain)}),
        "Each course number is another course. Move a slider to try rules that it never met.",
    )
    yield Facts({
        f"on {holdout['courses']:,} unseen courses": f"{holdout[measure] or 0:,.1f} {unit}",
        "of them completed": percent(holdout["completion_rate"]),
        "the champion's generation": f"{run.champion.generation:,}",
        "steps lived in training": f"{run.result['steps'] / 1e6:,.1f} million",
    })  # fmt: skip


def _learning(run: Evolved) -> Iterator[Block]:
    plan = run.plan
    yield Heading("How did it learn?")
    yield Text(
        f"In each generation, {plan.population:,} brains tried {plan.courses} new courses. "
        "The best of them is partly the luckiest, so the champion was chosen on "
        f"{plan.validation_courses:,} validation courses instead, and then measured on "
        f"{plan.holdout_courses:,} holdout courses that chose nothing."
    )
    yield run.chart("learning", "Score by generation", "The dot is the champion, on validation.")


def _method(run: Evolved) -> Iterator[Block]:
    digests = run.simulation.digests(run.recording).astype("<u4")
    yield Heading("Is this the real thing?")
    yield Text(
        "The world and the brain were written once, in Python, and compiled both for training and "
        "for this page. To check that, your browser replays course 0 and compares the whole "
        "state, bit for bit, with a recording that training made."
    )
    check = {
        "world": run.live,
        "brain": brain_file(run.champion.brain),
        "digests": Asset("recording.bin", digests.tobytes()),
    }
    yield Figure("parity", "The check against training", "live", Widget("parity", check))
    yield Text(
        "This is one seed of one search, and another seed would give another creature. To repeat "
        "it exactly, save these settings as `run.toml`, and run `critterlab evolve run.toml`."
    )
    yield Code(tomli_w.dumps(run.settings), folded_under="All settings")
