"""Choosing the champion. Nothing here, or in the search, is ever handed a holdout course."""

from dataclasses import dataclass
from math import isnan

import numpy as np

from critterlab.evolution.journal import Generation
from critterlab.evolution.plan import Plan
from critterlab.evolution.strategies.strategy import Scores
from critterlab.worlds.arena import Arena
from critterlab.worlds.brain import Brain, Weights
from critterlab.worlds.courses import Split
from critterlab.worlds.world import Measures


@dataclass(frozen=True)
class Champion:
    brain: Brain
    generation: int
    validation: float


def mean_scores(measures: Measures) -> Scores:
    """Each brain's mean over its courses. One broken episode ranks it last."""
    means = measures["score"].mean(axis=1)
    return np.where(np.isfinite(means), means, -np.inf)


def validate(arena: Arena, plan: Plan, brains: Weights) -> Scores:
    return mean_scores(arena.run(brains, Split.VALIDATION.courses(plan.validation_courses)))


def select(arena: Arena, plan: Plan, generations: list[Generation]) -> Champion:
    """The candidate that scores best on the validation courses. A tie goes to the later one."""
    scores = {each.number: each.figures["validation"] for each in generations}
    if unscored := [each for each in generations[-plan.finalists :] if isnan(scores[each.number])]:
        late = validate(arena, plan, np.stack([each.leader for each in unscored]))
        scores.update(zip((each.number for each in unscored), late.tolist(), strict=True))
    validation, number = max((score, n) for n, score in scores.items() if not isnan(score))
    return Champion(Brain(arena.sizes, generations[number - 1].leader), number, validation)
