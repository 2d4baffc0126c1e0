"""The ask/tell interface. State and randomness are explicit, so any strategy resumes exactly."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from critterlab.runs.files import Arrays
from critterlab.settings import Settings
from critterlab.worlds.brain import Weights

Random = np.random.Generator
Scores = NDArray[np.float64]


class Strategy(Settings):
    """Its fields are its settings. Its state is a dict of arrays, which each checkpoint holds."""

    def objection(self, population: int, weights: int) -> str | None:
        """Why it cannot search with this many brains of this many weights, if it cannot."""
        return None

    @abstractmethod
    def start(
        self, population: int, weights: int, ancestor: Weights | None, random: Random
    ) -> Arrays:
        """The first state: around `ancestor`, if the user gave a brain to start from."""

    @abstractmethod
    def ask(self, state: Arrays, random: Random) -> Weights:
        """This generation's brains, as (population, weights)."""

    @abstractmethod
    def tell(self, state: Arrays, brains: Weights, scores: Scores, random: Random) -> Arrays:
        """The next state. Higher scores are better, and a broken brain's is minus infinity."""

    def leader(self, state: Arrays, brains: Weights, scores: Scores) -> Weights:
        """The generation's candidate for champion, given the state that `tell` returned."""
        best: Weights = brains[np.argmax(scores)]
        return best


def best_first(scores: Scores) -> NDArray[np.intp]:
    return np.argsort(-scores, kind="stable")
