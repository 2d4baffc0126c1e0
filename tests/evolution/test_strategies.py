"""What holds for every strategy."""

import numpy as np
import pytest

from critterlab.evolution.strategies import STRATEGIES
from critterlab.runs.files import read_arrays, write_arrays

every_strategy = pytest.mark.parametrize(
    "strategy", [kind() for kind in STRATEGIES.values()], ids=STRATEGIES
)
GOAL = np.linspace(-1, 1, 8)


def search(strategy, generations, between=lambda state: state, spoil=lambda scores: scores):
    state = strategy.start(32, len(GOAL), None, np.random.default_rng(0))
    for generation in range(generations):
        random = np.random.default_rng(generation + 1)
        brains = strategy.ask(state, random)
        assert (brains.shape, brains.dtype) == ((32, len(GOAL)), np.float32)
        scores = spoil(-np.square(brains - GOAL).sum(axis=1))
        state = between(strategy.tell(state, brains, scores, random))
    return strategy.leader(state, brains, scores)


@every_strategy
def test_it_climbs_a_hill_though_some_brains_break(strategy):
    leader = search(
        strategy, 150, spoil=lambda scores: np.where(np.arange(32) % 7 == 3, -np.inf, scores)
    )
    np.testing.assert_allclose(leader, GOAL, atol=0.15)


@every_strategy
def test_its_saved_state_is_all_that_it_knows(strategy, tmp_path):
    def through_disk(state):
        write_arrays(tmp_path / "state", state)
        return read_arrays(tmp_path / "state", "")

    np.testing.assert_array_equal(search(strategy, 8, through_disk), search(strategy, 8))


@every_strategy
def test_it_starts_around_an_ancestor_and_leaves_it_alone(strategy):
    ancestor, random = np.full(8, 50, np.float32), np.random.default_rng(0)
    state = strategy.start(32, 8, ancestor, random)
    brains = strategy.ask(state, random)
    strategy.tell(state, brains, np.arange(32.0), random)
    assert 0 < np.abs(brains - 50).max() < 3
    assert (ancestor == 50).all()
