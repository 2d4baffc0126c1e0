"""The page of an evolution run, section by section."""

from collections.abc import Iterator

import tomli_w

from critterlab.evolution.evaluation import percent
from critterlab.site.evolution import ancestry, choosing, gait
from critterlab.site.evolution.changes import changed_rules
from critterlab.site.evolution.crowd import crowd
from critterlab.site.evolution.evolved import Evolved
from critterlab.site.evolution.failures import where_it_fails
from critterlab.site.evolution.play import play_figure
from critterlab.site.live import brain_file
from critterlab.site.page import Asset, Block, Code, Facts, Figure, Heading, Page, Text, Widget


def evolution_page(run: Evolved) -> Page:
    brain, generations = run.champion.brain, len(run.generations)
    lede = (
        f"Nobody told this creature how to move. Its brain is {len(brain.weights):,} numbers, "
        f"found by {generations:,} generations of trial and error. It is running in your browser."
    )
    blocks = [
        *_champion(run),
        *_brain(run),
        *gait.gait(run),
        *ancestry.strips(run),
        *ancestry.ghost_race(run),
        *crowd(run),
        *choosing.learning(run),
        *choosing.selected_and_latest(run),
        *where_it_fails(run),
        *changed_rules(run),
        *_play(run),
        *_method(run),
    ]
    return Page(run.name, run.name, lede, blocks, run.finished)


def _champion(run: Evolved) -> Iterator[Block]:
    (measure, unit), holdout = run.world.headline, run.result["holdout"]
    yield Figure(
        "champion",
        "The champion",
        "live",
        _creature(run, mind=False),
        "Each number is another course. Move a slider to try rules that it never met.",
    )
    yield Facts({
        f"on {holdout['courses']:,} unseen courses": f"{holdout[measure] or 0:,.1f} {unit}",
        "of them completed": percent(holdout["completion_rate"]),
        "the champion's generation": f"{run.champion.generation:,}",
        "steps lived in training": f"{run.result['steps'] / 1e6:,.1f} million",
    })  # fmt: skip


def _brain(run: Evolved) -> Iterator[Block]:
    brain, senses = run.champion.brain, run.live["senses"]
    yield Heading("What is it thinking?")
    yield Text(
        f"Not much. It senses {len(senses)} numbers. Each neuron multiplies the numbers before it "
        "by its weights, adds them up, and squashes the sum to between -1 and 1. The last neurons "
        f"are the actions. The whole brain is {brain}, and it remembers nothing from step to step."
    )
    along = " Senses that look in a direction sit where they see something." * bool(
        run.live["spots"]
    )
    caption = (
        "Signals flow from right to left. Blue is positive and orange negative. A thicker edge is "
        f"a larger weight, and a fuller neuron is more active.{along}"
    )
    yield Figure("brain", "The brain at work", "live", _creature(run, mind=True), caption)


def _play(run: Evolved) -> Iterator[Block]:
    yield Heading("Can you do better?")
    yield play_figure(run.world, run.champion.brain)


def _creature(run: Evolved, *, mind: bool) -> Widget:
    config = {"world": run.live, "brain": brain_file(run.champion.brain), "mind": mind}
    return Widget("creature", config)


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
    yield Heading("Method and limits")
    yield Text(
        f"The search was `{run.settings['strategy']['name']}`, from seed {run.plan.seed}. It saw "
        "each brain's score and nothing else. A champion is fitted to this one simulation, and "
        "says nothing of real animals. Its holdout figures have the luck of "
        f"{run.plan.holdout_courses:,} courses in them."
    )
    yield Text(
        "This is one seed of one search, and another seed would give another creature. To repeat "
        "it exactly, save these settings as `run.toml`, and run `critterlab evolve run.toml`."
    )
    yield Code(tomli_w.dumps(run.settings, multiline_strings=True), folded_under="All settings")
