"""Worlds as plain functions of weights, for any outside optimiser."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from critterlab.errors import CritterlabError
from critterlab.evolution.selection import mean_scores
from critterlab.lab.arenas import arena_for
from critterlab.lab.experiment import Experiment
from critterlab.lab.progress import thread_count
from critterlab.lab.targets import Overrides, Target
from critterlab.worlds.arena import Arena
from critterlab.worlds.brain import Brain, Sizes, Weights, weight_count
from critterlab.worlds.courses import Courses, Split


def score(
    world: Target,
    weights: ArrayLike,
    courses: int | ArrayLike = 10,
    *,
    settings: Overrides | None = None,
    threads: int | None = None,
) -> Any:
    """The mean score of one brain's `weights`, or an array of them for rows of weights.

    `courses` is a list of course seeds, or a number, for the first so many training courses.
    Higher is better, and a brain that breaks scores minus infinity.
    """
    arena = _arena(world, settings, thread_count(threads))
    brains = _fitting(weights, arena.sizes)
    scores = mean_scores(arena.run(np.atleast_2d(brains), _seeds(courses)))
    return scores if brains.ndim == 2 else float(scores[0])


def brain_for(
    world: Target, weights: ArrayLike | None = None, *, settings: Overrides | None = None
) -> Brain:
    """A brain of the shape that `score` takes, with `weights` or with zeros."""
    sizes = _arena(world, settings, 1).sizes
    given = np.zeros(weight_count(sizes)) if weights is None else np.ravel(weights)
    return Brain(sizes, _fitting(given, sizes))


def _arena(world: Target, settings: Overrides | None, threads: int) -> Arena:
    experiment = Experiment.load(world).for_evolution(settings)
    return arena_for(experiment, experiment.plan.hidden, threads)


def _fitting(weights: ArrayLike, sizes: Sizes) -> Weights:
    brains, count = np.ascontiguousarray(weights, np.float32), weight_count(sizes)
    if brains.ndim > 2 or brains.shape[-1] != count or not brains.size:
        raise CritterlabError(
            f"weights has the shape {brains.shape}, but a {'-'.join(map(str, sizes))} brain needs "
            f"({count},), or (brains, {count}). For another brain, set `hidden`."
        )
    return brains


def _seeds(courses: int | ArrayLike) -> Courses:
    if isinstance(courses, Integral):
        return Split.TRAINING.courses(int(courses))
    seeds: NDArray[Any] = np.asarray(courses)
    is_list = seeds.ndim == 1 and seeds.size and seeds.dtype.kind in "iu"
    if not (is_list and 0 <= seeds.min() <= seeds.max() < 2**32):
        raise CritterlabError("courses must be a count, or a list of seeds from 0 to 2**32 - 1.")
    return seeds.astype(np.uint32)
