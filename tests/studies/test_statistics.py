import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from critterlab.studies.statistics import chance_above, differ_from, fewest_seeds, interval, iqm
from critterlab.studies.table import Results, leaves

samples = st.lists(st.integers(-50, 50).map(float), min_size=1, max_size=15)


def rows(conditions, **options):
    runs = {name: [{"m": value} for value in values] for name, values in conditions.items()}
    seeds = range(len(next(iter(runs.values()))))
    return {row["name"]: row for row in Results(seeds, runs, ["m"], **options).rows}


@given(samples, samples)
def test_summaries_agree_with_scipy(ours, theirs):
    assert iqm(ours) == pytest.approx(stats.trim_mean(ours, 0.25))
    wins = stats.mannwhitneyu(ours, theirs, method="asymptotic").statistic
    assert chance_above(ours, theirs) == pytest.approx(wins / len(ours) / len(theirs))


@given(samples)
def test_an_interval_lies_within_the_values_whatever_their_order(values):
    low, high = interval(values)
    assert min(values) - 1e-9 <= low <= high <= max(values) + 1e-9
    assert interval(values[::-1]) == (low, high)


def test_intervals_from_ten_seeds_mostly_cover_the_truth():
    intervals = map(interval, np.random.default_rng(0).normal(size=(200, 10)))
    assert 0.88 < np.mean([low < 0 < high for low, high in intervals]) < 0.99


def test_a_large_grid_of_equals_rarely_finds_a_difference():
    studies = np.random.default_rng(0).normal(size=(40, 13, 10))
    assert sum(any(differ_from(first, rest)) for first, *rest in studies) <= 4


def test_verdicts():
    base = list(range(10))
    conditions = {
        "base": base,
        "up": [n + 20 for n in base],
        "near": [n + 0.5 for n in base],
        "tied": base,
        "mostly failed": [99] * 4 + [None] * 6,
        "all failed": [None] * 10,
    }
    found = rows(conditions)
    assert [row["verdict"] for row in found.values()] == [
        "baseline", "better", *["no clear difference"] * 2, *["too few seeds"] * 2,
    ]  # fmt: skip
    assert (found["up"]["beats"]["base"], found["tied"]["beats"]["base"]) == (1, 0.5)
    assert found["all failed"]["iqm"] is None
    assert rows(conditions, lower_is_better=True)["up"]["verdict"] == "worse"


def test_measures_reach_into_lists():
    assert leaves({"a": [{"r2": 1}], "b": {"c": "x"}}) == {"a.0.r2": 1, "b.c": "x"}


@pytest.mark.parametrize("comparisons", [1, 6, 7, 30])
def test_the_fewest_seeds_are_just_enough_for_runs_that_never_overlap(comparisons):
    def found(seeds):
        return all(differ_from(range(seeds), [range(100, 100 + seeds)] * comparisons))

    assert found(needed := fewest_seeds(comparisons))
    assert needed == 5 or not found(needed - 1)
