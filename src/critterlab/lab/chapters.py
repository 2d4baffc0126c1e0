"""The demo's chapters: what each one trains, and the essay that tells of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from critterlab.site import essays
from critterlab.site.essays import Told
from critterlab.site.page import Page


@dataclass(frozen=True)
class Chapter:
    title: str
    command: str  # that trains its shipped experiment
    essay: Callable[[Told, Mapping[str, Told]], Page]
    earlier: tuple[str, ...] = ()  # simpler experiments, which it is set beside
    studies: tuple[str, ...] = ()  # for --full


# In the order of training, by the name of the shipped experiment.
CHAPTERS = {
    "frog": Chapter(
        "The frog",
        "evolve",
        essays.frog,
        earlier=("frog-e1", "frog-e3", "frog-e5"),
        studies=("frog-scoring", "frog-stall"),
    ),
    "flappy": Chapter(
        "Flappy",
        "evolve",
        essays.flappy,
        earlier=("flappy-classic",),
        studies=("flappy-handicaps", "flappy-rays"),
    ),
    "flock": Chapter("The flock", "learn", essays.flock, studies=("flock-inside", "flock-lessons")),
    "arcade": Chapter("The dream", "learn", essays.dream, studies=("phantom-deaths",)),
}
READING_ORDER = ("flappy", "frog", "arcade", "flock")
