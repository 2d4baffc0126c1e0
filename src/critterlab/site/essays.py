"""The words that make the demo's runs into chapters. Every number and verdict is a run's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from critterlab.evolution.behaviour import DIVE, MEANINGS
from critterlab.evolution.evaluation import percent
from critterlab.site.flock.live import large_flock
from critterlab.site.page import Block, Code, Contents, Figure, Heading, Link, Page, Rows, Text

_METHOD = Heading("Method and limits")


@dataclass(frozen=True)
class Told:
    """A run, as its own page and its `--json`."""

    page: Page
    result: Mapping[str, Any]


def front(frog: Page | None, *, finished: bool) -> Page:
    banner = Figure(
        "murmuration",
        "A murmuration",
        "illustration",
        large_flock(),
        "Each bird steers by its nearest neighbours as you watch. Only the flock's path is "
        "scripted. Click the sky to send a falcon.",
    )
    hopping: list[Block] = []
    if frog and (champion := frog.figures.get("champion")):
        hopping = [replace(champion, title="A frog that nobody taught to hop")]
    lede = (
        "Creatures that evolve, and transformers that learn to be a world. Each was trained from "
        "nothing on one computer, and each really runs on these pages."
    )
    closing = Text(
        "Each figure says whether it is live, recorded or an illustration. To train your own, run "
        "`critterlab demo --seed 1 --out mine`: the numbers, and some of the verdicts, will differ."
    )
    return Page(
        "Home",
        "Small creatures, taken apart",
        lede,
        [*hopping, Contents(), closing],
        finished,
        banner,
    )


def frog(best: Told, earlier: Mapping[str, Told]) -> Page:
    blocks = _before(Heading("What is it thinking?"), best.page.blocks, _wishes(best, earlier))
    credit = Text(
        "This follows the write-up “Teaching frogs to hop without telling them how”, whose senses, "
        "brain and scoring rules these are. It gives no dimensions, so the body is ours."
    )
    lede = (
        "Seven stiff parts, six motors and a small brain. Nobody shows the frog how to move: all "
        "that we may choose is how to keep score."
    )
    return replace(
        _credited(best.page, blocks, credit), title="How do you ask for a hop?", lede=lede
    )


def flappy(best: Told, earlier: Mapping[str, Told]) -> Page:
    blocks = _before(Heading("Where does it go wrong?"), best.page.blocks, _searches(best, earlier))
    credit = Text(
        "This follows the write-up “Anyone for Flappy Bird?” on the aimlfun blog, whose course, "
        "rays and flight these are. Its best bird completed 99.88% of courses."
    )
    lede = (
        "A bird feels its way with a few rays, and has one number to answer with. Keep the birds "
        "that get further, and see how near to perfect that alone can come."
    )
    return replace(
        _credited(best.page, blocks, credit), title="Can a bird stop crashing?", lede=lede
    )


def dream(best: Told, _earlier: Mapping[str, Told]) -> Page:
    return replace(best.page, title="Can a transformer be a game?")


def flock(best: Told, _earlier: Mapping[str, Told]) -> Page:
    return replace(best.page, title="Can a flock be learned by watching?")


def with_studies(chapter: Page, studies: Sequence[Page]) -> Page:
    blocks: list[Block] = [Heading("Does it hold over many seeds?")] if studies else []
    for study in studies:
        first = next(iter(study.figures.values()))
        caption = first.caption or "Each dot is a whole run, from a seed of its own."
        figure = replace(first, name=study.name, title=study.lede, caption=caption)
        blocks += [figure, Link("The table, and the verdicts", study.name)]
    return replace(chapter, blocks=_before(_METHOD, chapter.blocks, blocks))


def with_commands(chapter: Page, commands: Sequence[str]) -> Page:
    ending: list[Block] = [
        Text("These commands make every run in this chapter."),
        Code("\n".join(commands)),
    ]
    return replace(chapter, blocks=[*chapter.blocks, *ending])


def waiting(name: str) -> Page:
    return Page(name, name, "Still to be trained. This fills in by itself.", [], finished=False)


def _wishes(best: Told, earlier: Mapping[str, Told]) -> Iterator[Block]:
    if not earlier:
        return
    diver = earlier["frog-e1"]
    yield Heading("Why not just ask for distance?")
    yield Text(
        "Evolution gives you what you score, which need not be what you meant. The frog below was "
        f"scored by distance alone, for {diver.result['generations']} generations. Falling cost it "
        "nothing. What would you do, in its place?"
    )
    caption = f"A {(gait := diver.result['behaviour']['gait'])}: {MEANINGS[gait]}."
    yield replace(
        diver.page.figures["champion"],
        name="diver",
        title="Scored by distance alone",
        caption=caption,
    )
    outcome = (
        "It took the bait." if gait == DIVE else "This one missed the trick, which is to dive."
    )
    yield Text(
        f"{outcome} To make diving pointless, we scale the distance by the time spent upright. "
        "That leaves another loophole, which is to leap once and then sit still, so we also end "
        "any episode that stalls. Last, we make falls costly and search harder. This is what each "
        "wish brought. Whether a loophole is found depends on the seed: "
        "`critterlab study frog-scoring` counts how often."
    )
    runs = {
        "distance": diver,
        "and staying upright": earlier["frog-e3"],
        "and never stalling": earlier["frog-e5"],
        "and never falling, searched harder": best,
    }
    rows = [
        {
            "asked for": wish,
            "got": run.result["behaviour"]["gait"],
            "distance": f"{run.result['holdout']['distance']:.1f} m",
            "fell": f"{run.result['holdout']['fell']:.0%}",
        }
        for wish, run in runs.items()
    ]
    yield Figure(
        "wishes", "Four wishes", "recorded", Rows(rows), "One seed each, on holdout courses."
    )


def _searches(best: Told, earlier: Mapping[str, Told]) -> Iterator[Block]:
    if not (classic := earlier.get("flappy-classic")):
        return
    holdouts = (run.result["holdout"] for run in (classic, best))
    old, new = (f"{percent(each['completion_rate'])} of {each['courses']:,}" for each in holdouts)
    yield Heading("Is finishing once enough?")
    yield Text(
        "The simplest search flies each generation on one course, and replaces the worse half with "
        "mutants of the better. Once a few birds finish, that score cannot tell the careful from "
        "the lucky. Try its champion on a few courses, at speed."
    )
    yield replace(
        classic.page.figures["champion"],
        name="classic",
        title="The simplest search's champion",
        caption="",
    )
    effort = best.result["steps"] / classic.result["steps"]
    yield Text(
        f"It completes {old} unseen courses. The bird at the top of this page "
        f"completes {new}. Its search also counted near misses, learned from every bird "
        f"and not only the winners, and flew {effort:,.1f} times as many frames, so this is no "
        "fair race."
    )


def _credited(page: Page, blocks: Sequence[Block], credit: Text) -> Page:
    place = blocks.index(_METHOD) + 1
    return replace(page, blocks=[*blocks[:place], credit, *blocks[place:]])


def _before(
    heading: Heading, blocks: Sequence[Block], added: Iterator[Block] | list[Block]
) -> list[Block]:
    place = blocks.index(heading)
    return [*blocks[:place], *added, *blocks[place:]]
