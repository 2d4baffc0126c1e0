"""Summaries of a few seeds, after Agarwal et al., 2021 (arXiv:2108.13264).

Each resamples whole runs, from a fixed seed, so the same values always give the same figures.
"""

from collections.abc import Sequence
from itertools import count
from math import comb

import numpy as np
from numpy.typing import NDArray

FEWEST_SEEDS = 5  # for a verdict: with 3, a "95%" interval covers about 75%
SIGNIFICANCE = 0.05
_RESAMPLES = 5000

Values = Sequence[float]


def iqm(values: Values) -> float:
    """The interquartile mean: the mean without the lowest and highest quarters."""
    return float(_trimmed_means(np.asarray(values, float)))


def interval(values: Values) -> tuple[float, float]:
    """A 95% percentile bootstrap interval of the interquartile mean."""
    resamples = np.random.default_rng(0).choice(np.sort(values), (_RESAMPLES, len(values)))
    low, high = np.percentile(_trimmed_means(resamples), [2.5, 97.5])
    return float(low), float(high)


def chance_above(ours: Values, theirs: Values) -> float:
    """That one of our runs, drawn at random, is above one of theirs. A tie counts as half."""
    return float(np.sign(np.subtract.outer(ours, theirs)).mean() + 1) / 2


def fewest_seeds(comparisons: int) -> int:
    """With fewer, not even runs that never overlap could pass `differ_from`."""
    enough = (n for n in count(FEWEST_SEEDS) if 2 * comparisons / comb(2 * n, n) <= SIGNIFICANCE)
    return next(enough)


def differ_from(baseline: Values, others: Sequence[Values]) -> list[bool]:
    """Which of `others` differ by more than luck: Mann-Whitney tests, with Holm's correction.

    Without the correction, one in twenty of a large grid's conditions would differ by chance.
    """
    from scipy.stats import mannwhitneyu

    p_values = np.array([mannwhitneyu(values, baseline).pvalue for values in others])
    differ = [False] * len(others)
    for rank, place in enumerate(np.argsort(p_values)):
        if not p_values[place] <= SIGNIFICANCE / (len(others) - rank):
            break
        differ[place] = True
    return differ


def _trimmed_means(samples: NDArray[np.float64]) -> NDArray[np.float64]:
    size = samples.shape[-1]
    means: NDArray[np.float64] = np.sort(samples)[..., size // 4 : size - size // 4].mean(-1)
    return means
