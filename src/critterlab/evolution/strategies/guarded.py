"""Any strategy, held to the interface, so that a user's mistake is named where it is made."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from critterlab.errors import CritterlabError
from critterlab.evolution.strategies.strategy import Random, Scores, Strategy
from critterlab.runs.files import Arrays
from critterlab.scripts.pointing import pointing
from critterlab.worlds.brain import Weights


class Guarded(Strategy):
    inner: Strategy
    shape: tuple[int, int]  # (population, weights)

    @pointing()
    def start(
        self, population: int, weights: int, ancestor: Weights | None, random: Random
    ) -> Arrays:
        return self._state("start", self.inner.start(population, weights, ancestor, random))

    @pointing()
    def ask(self, state: Arrays, random: Random) -> Weights:
        return self._weights("ask", self.inner.ask(state, random), self.shape)

    @pointing()
    def tell(self, state: Arrays, brains: Weights, scores: Scores, random: Random) -> Arrays:
        return self._state("tell", self.inner.tell(state, brains, scores, random))

    @pointing()
    def leader(self, state: Arrays, brains: Weights, scores: Scores) -> Weights:
        return self._weights("leader", self.inner.leader(state, brains, scores), self.shape[1:])

    def _state(self, method: str, state: Any) -> Arrays:
        """As a checkpoint would give it back, so that a resumed run is like any other."""
        given = state if isinstance(state, Mapping) else {}
        arrays = {str(name): np.asarray(value) for name, value in given.items()}
        if not arrays or any(each.dtype.kind not in "biuf" for each in arrays.values()):
            raise CritterlabError(
                f"{type(self.inner).__name__}.{method} must return its state as a dict of numbers "
                f'and arrays, as in {{"mean": mean}}, but returned {state!r:.80}.'
            )
        return arrays

    def _weights(self, method: str, weights: Any, shape: tuple[int, ...]) -> Weights:
        if np.shape(weights) != shape:
            raise CritterlabError(
                f"{type(self.inner).__name__}.{method} returned an array of shape "
                f"{np.shape(weights)}, but must return {shape}."
            )
        return np.ascontiguousarray(weights, np.float32)
