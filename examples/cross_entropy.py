"""A strategy of your own: critterlab evolve lander.py --set strategy=cross_entropy.py"""

import numpy as np

from critterlab import Strategy


class CrossEntropy(Strategy):
    """Sample around a mean, then move it to the middle of the best samples."""

    elite: float = 0.2
    """The share of the population that the next one is fitted to."""
    noise: float = 0.05
    """The least spread, which keeps the search from closing in too soon."""

    def start(self, population, weights, ancestor, random):
        """The state is a dict of numbers and arrays. It is saved, so a run can resume."""
        mean = np.zeros(weights) if ancestor is None else ancestor
        return {"mean": mean, "spread": np.full(weights, 0.5), "population": population}

    def ask(self, state, random):
        shape = state["population"], len(state["mean"])
        return random.normal(state["mean"], state["spread"], shape)

    def tell(self, state, brains, scores, random):
        best = brains[np.argsort(-scores, kind="stable")[: max(2, round(self.elite * len(brains)))]]
        return state | {"mean": best.mean(axis=0), "spread": np.hypot(best.std(axis=0), self.noise)}
