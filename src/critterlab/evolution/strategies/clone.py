"""Clone and mutate, the search of the Flappy Bird write-up.

State: `brains`, the population that is next to be scored.
"""

import numpy as np
from pydantic import Field

from critterlab.evolution.strategies.strategy import Random, Scores, Strategy, best_first
from critterlab.runs.files import Arrays
from critterlab.worlds.brain import Weights


class Clone(Strategy):
    """Replace the worse half with mutated copies of the better half."""

    spread: float = Field(0.5, gt=0, le=100)
    """The first weights are uniform within this of 0."""
    mutation_rate: float = Field(0.26, ge=0, le=1)
    """The chance that each of a copy's weights moves."""
    mutation_size: float = Field(0.25, ge=0, le=100)
    """That move is uniform within this of 0."""

    def start(
        self, population: int, weights: int, ancestor: Weights | None, random: Random
    ) -> Arrays:
        if ancestor is None:
            brains = random.uniform(-self.spread, self.spread, (population, weights))
        else:
            brains = np.vstack(
                [ancestor, self._mutated(np.tile(ancestor, (population - 1, 1)), random)]
            )
        return {"brains": brains.astype(np.float32)}

    def ask(self, state: Arrays, random: Random) -> Weights:
        return state["brains"]

    def tell(self, state: Arrays, brains: Weights, scores: Scores, random: Random) -> Arrays:
        ranked, replaced = brains[best_first(scores)], len(brains) // 2
        return {"brains": np.vstack([ranked[:-replaced], self._mutated(ranked[:replaced], random)])}

    def _mutated(self, brains: Weights, random: Random) -> Weights:
        moves = random.uniform(-self.mutation_size, self.mutation_size, brains.shape)
        return (brains + moves * (random.random(brains.shape) < self.mutation_rate)).astype("f4")
