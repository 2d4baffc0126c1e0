"""An evolution strategy with mirrored samples and Adam (Salimans et al., 2017, arXiv:1703.03864).

State: `mean`, Adam's `momentum` and `variance`, the `population` size and the `generation`.
"""

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from critterlab.evolution.strategies.strategy import Random, Scores, Strategy
from critterlab.runs.files import Arrays
from critterlab.worlds.brain import Weights

_MOMENTUM, _VARIANCE_MEMORY = 0.9, 0.999


class Antithetic(Strategy):
    """Try pairs of opposite changes to one brain, and move it the way that ranked better."""

    spread: float = Field(0.1, ge=0, le=100)
    """The standard deviation of the first weights."""
    noise: float = Field(0.1, gt=0, le=100)
    """The standard deviation of the changes that are tried."""
    learning_rate: float = Field(0.03, gt=0, le=100)
    """About how far each weight moves in a generation."""
    weight_decay: float = Field(0.0, ge=0, le=1)
    """The share of each weight that is lost for each unit of the learning rate."""
    horizon: int = Field(500, ge=1)
    """Over this many generations, the noise and the learning rate fall to their final shares."""
    final_noise: float = Field(1.0, gt=0, le=1)
    """The share of the noise that is left at the horizon."""
    final_rate: float = Field(1.0, gt=0, le=1)
    """The share of the learning rate that is left at the horizon."""

    def objection(self, population: int, weights: int) -> str | None:
        if population % 2:
            return f"population is {population}, but must be even, since samples come in pairs."
        return None

    def start(
        self, population: int, weights: int, ancestor: Weights | None, random: Random
    ) -> Arrays:
        mean = random.normal(0, self.spread, weights) if ancestor is None else ancestor
        return {
            "mean": mean.astype(np.float32),
            "momentum": np.zeros(weights),
            "variance": np.zeros(weights),
            "population": np.array(population),
            "generation": np.array(0),
        }

    def ask(self, state: Arrays, random: Random) -> Weights:
        mean = state["mean"]
        changes = random.standard_normal((int(state["population"]) // 2, len(mean)), np.float32)
        changes *= self.noise * self._share(state, self.final_noise)
        return np.concatenate([mean + changes, mean - changes])

    def tell(self, state: Arrays, brains: Weights, scores: Scores, random: Random) -> Arrays:
        ahead, behind = np.split(_ranks(scores), 2)
        changes = brains[: len(ahead)] - state["mean"]
        # Not a matrix product, whose rounding depends on the machine's BLAS and its threads.
        gradient = ((ahead - behind)[:, None] * changes).mean(axis=0, dtype=np.float64)
        gradient /= self.noise * self._share(state, self.final_noise)

        generation = int(state["generation"]) + 1
        momentum = _MOMENTUM * state["momentum"] + (1 - _MOMENTUM) * gradient
        variance = _VARIANCE_MEMORY * state["variance"] + (1 - _VARIANCE_MEMORY) * gradient**2
        scale = np.sqrt(variance / (1 - _VARIANCE_MEMORY**generation)) + 1e-8
        direction = momentum / (1 - _MOMENTUM**generation) / scale
        rate = self.learning_rate * self._share(state, self.final_rate)
        mean = state["mean"] + rate * (direction - self.weight_decay * state["mean"])
        return state | {
            "mean": mean.astype(np.float32),
            "momentum": momentum,
            "variance": variance,
            "generation": np.array(generation),
        }

    def leader(self, state: Arrays, brains: Weights, scores: Scores) -> Weights:
        return state["mean"]

    def _share(self, state: Arrays, final: float) -> float:
        return 1 - (1 - final) * min(1.0, int(state["generation"]) / self.horizon)


def _ranks(scores: Scores) -> NDArray[np.float32]:
    """From 0 to 1. Equal scores get equal ranks, so that a tie pushes nowhere."""
    ordered = np.sort(scores)
    doubled = np.searchsorted(ordered, scores, "left") + np.searchsorted(ordered, scores, "right")
    return (doubled / (2 * len(scores))).astype(np.float32)
