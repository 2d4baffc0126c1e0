"""A genetic algorithm with elites, tournaments and Gaussian mutation.

State: `brains`, the population that is next to be scored.
"""

import numpy as np
from pydantic import Field

from critterlab.evolution.strategies.strategy import Random, Scores, Strategy, best_first
from critterlab.runs.files import Arrays
from critterlab.worlds.brain import Weights


class Genetic(Strategy):
    """Keep the best, and fill the rest with mutated winners of tournaments."""

    spread: float = Field(0.3, gt=0, le=100)
    """The standard deviation of the first weights."""
    elites: int = Field(4, ge=0)
    """How many of the best pass on unchanged."""
    tournament: int = Field(3, ge=1, le=100)
    """Each parent is the best of this many, drawn at random."""
    mutation_rate: float = Field(0.1, ge=0, le=1)
    """The chance that each of a child's weights moves."""
    mutation_size: float = Field(0.15, ge=0, le=100)
    """The standard deviation of that move."""

    def objection(self, population: int, weights: int) -> str | None:
        if population <= self.elites:
            return f"population is {population}, but must be above strategy.elites ({self.elites})."
        return None

    def start(
        self, population: int, weights: int, ancestor: Weights | None, random: Random
    ) -> Arrays:
        if ancestor is None:
            return {"brains": random.normal(0, self.spread, (population, weights)).astype("f4")}
        brains = np.tile(ancestor, (population, 1))
        self._mutate(brains[1:], random)
        return {"brains": brains}

    def ask(self, state: Arrays, random: Random) -> Weights:
        return state["brains"]

    def tell(self, state: Arrays, brains: Weights, scores: Scores, random: Random) -> Arrays:
        entrants = random.integers(len(brains), size=(len(brains) - self.elites, self.tournament))
        winning_ranks = np.concatenate([np.arange(self.elites), entrants.min(axis=1)])
        children = brains[best_first(scores)[winning_ranks]]
        self._mutate(children[self.elites :], random)
        return {"brains": children}

    def _mutate(self, brains: Weights, random: Random) -> None:
        moved = np.flatnonzero(random.random(brains.size, np.float32) < self.mutation_rate)
        brains.reshape(-1)[moved] += self.mutation_size * random.standard_normal(len(moved), "f4")
