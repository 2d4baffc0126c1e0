"""CMA-ES (Hansen, arXiv:1604.00772) and its separable form (Ros and Hansen, 2008), by `cmaes`.

State: the `population` size, and the optimiser's own variables under their names in `cmaes`.
Its pickled form drops half of the covariance matrix, so the variables are copied one by one.
"""

from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from critterlab.evolution.strategies.strategy import Random, Scores, Strategy
from critterlab.runs.files import Arrays
from critterlab.worlds.brain import Weights

MAX_FULL_WEIGHTS = 400  # each generation decomposes a matrix of this size
_VARIABLES = ("_mean", "_sigma", "_C", "_p_sigma", "_pc", "_g")


class SeparableCma(Strategy):
    """Sample around one brain, and learn how far to move each weight."""

    optimiser: ClassVar[str] = "SepCMA"

    spread: float = Field(0.3, gt=0, le=100)
    """The first standard deviation of the samples."""

    def objection(self, population: int, weights: int) -> str | None:
        return f"population is {population}, but must be at least 4." if population < 4 else None

    def start(
        self, population: int, weights: int, ancestor: Weights | None, random: Random
    ) -> Arrays:
        mean = np.zeros(weights) if ancestor is None else ancestor
        return _saved(self._fresh(mean, population, random))

    def ask(self, state: Arrays, random: Random) -> Weights:
        optimiser = self._restored(state, random)
        with _one_thread():
            return np.array([optimiser.ask() for _ in range(state["population"])], np.float32)

    def tell(self, state: Arrays, brains: Weights, scores: Scores, random: Random) -> Arrays:
        optimiser = self._restored(state, random)
        with _one_thread():
            optimiser.tell(list(zip(brains.astype(np.float64), -scores, strict=True)))
        return _saved(optimiser)

    def leader(self, state: Arrays, brains: Weights, scores: Scores) -> Weights:
        return state["_mean"].astype(np.float32)

    def _fresh(self, mean: Any, population: int, random: Random) -> Any:
        import cmaes

        seed = int(random.integers(2**32))
        kind = getattr(cmaes, self.optimiser)
        return kind(mean.astype(np.float64), self.spread, population_size=population, seed=seed)

    def _restored(self, state: Arrays, random: Random) -> Any:
        optimiser = self._fresh(state["_mean"], int(state["population"]), random)
        for name in _VARIABLES:  # copies, since `tell` works in place
            setattr(optimiser, name, state[name].copy() if state[name].ndim else state[name].item())
        return optimiser


class Cma(SeparableCma):
    """Sample around one brain, and learn which weights to move together. For small brains."""

    optimiser = "CMA"

    def objection(self, population: int, weights: int) -> str | None:
        if weights > MAX_FULL_WEIGHTS:
            return (
                f"the brain has {weights:,} weights, but full CMA-ES takes at most "
                f"{MAX_FULL_WEIGHTS}. Use the strategy separable_cma, or a smaller brain."
            )
        return super().objection(population, weights)


def _saved(optimiser: Any) -> Arrays:
    variables = {name: np.array(getattr(optimiser, name)) for name in _VARIABLES}
    return variables | {"population": np.array(optimiser.population_size)}


def _one_thread() -> Any:
    """BLAS rounds differently on different numbers of threads."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")
