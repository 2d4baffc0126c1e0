"""One generation after another: ask, score on new courses, tell, and write it down."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from critterlab.errors import CritterlabError
from critterlab.evolution.journal import Generation, Journal
from critterlab.evolution.plan import Plan
from critterlab.evolution.selection import mean_scores, validate
from critterlab.evolution.strategies.strategy import Random, Scores, Strategy, best_first
from critterlab.worlds.arena import Arena
from critterlab.worlds.brain import Weights, weight_count
from critterlab.worlds.courses import Split
from critterlab.worlds.world import BROKEN, LASTED, Measures

_FOR_BRAINS, _FOR_COURSES = 0, 1


@dataclass
class Search:
    plan: Plan
    strategy: Strategy
    arena: Arena
    journal: Journal
    ancestor: Weights | None = None
    lessons: Mapping[int, Arena] = field(default_factory=dict)
    """The curriculum's arenas, each by its last generation."""

    @property
    def progress(self) -> float:
        """From 0 to 1, which is the end."""
        if self._goal_is_met():
            return 1.0
        spent = self.journal.steps / self.plan.budget if self.plan.budget else 0
        return min(1.0, max(len(self.journal.generations) / self.plan.generations, spent))

    def advance(self) -> Generation:
        plan, journal = self.plan, self.journal
        number = len(journal.generations) + 1
        random = self._random(number, _FOR_BRAINS)
        state = journal.state or self.strategy.start(
            plan.population, weight_count(self.arena.sizes), self.ancestor, random
        )
        brains = self.strategy.ask(state, random)
        courses = Split.TRAINING.sample(plan.courses, self._random(number, _FOR_COURSES))
        measures = self._training_arena(number).run(brains, courses)
        scores = mean_scores(measures)
        if not np.isfinite(scores).any():
            raise CritterlabError(
                f"Every brain in generation {number} broke: a sense, an action or the score was "
                "NaN or infinite. Look for a division by zero or an extreme setting in the world."
            )
        state = self.strategy.tell(state, brains, scores, random)
        leader = self.strategy.leader(state, brains, scores).copy()
        figures = self._figures(number, measures, scores, leader)
        generation = Generation(number, figures, leader, self._crowd(number, brains, scores))
        journal.state = state
        journal.generations.append(generation)
        return generation

    def _goal_is_met(self) -> bool:
        if (goal := self.plan.goal) is None:
            return False
        every, checks = self.plan.validate_every, self.plan.goal_checks
        latest = self.journal.generations[every - 1 :: every][-checks:]
        return sum(each.figures["validation"] >= goal for each in latest) == checks

    def _training_arena(self, generation: int) -> Arena:
        ahead = [until for until in self.lessons if until >= generation]
        return self.lessons[min(ahead)] if ahead else self.arena

    def _random(self, generation: int, purpose: int) -> Random:
        """Made anew for each generation, so there is no generator's state to save."""
        return np.random.default_rng([self.plan.seed, generation, purpose])

    def _figures(
        self, number: int, measures: Measures, scores: Scores, leader: Weights
    ) -> dict[str, float]:
        due = self.plan.validate_every and number % self.plan.validate_every == 0
        sound = measures[BROKEN] == 0
        others = [name for name in measures if name not in ("score", "steps", BROKEN, LASTED)]
        return {
            "steps": self.journal.steps + float(measures["steps"].sum()),
            "best": float(scores.max()),
            "median": float(np.median(scores)),
            "validation": float(validate(self.arena, self.plan, leader[None])[0])
            if due
            else np.nan,
            BROKEN: float(measures[BROKEN].sum()),
            **{f"mean_{name}": float(measures[name][sound].mean()) for name in others},
        }

    def _crowd(self, number: int, brains: Weights, scores: Scores) -> Weights | None:
        if not self.plan.keep_brains or (number > 1 and number % self.plan.keep_every):
            return None
        ranks = np.linspace(0, len(brains) - 1, min(self.plan.keep_brains, len(brains)))
        crowd: Weights = brains[best_first(scores)[ranks.round().astype(int)]]
        return crowd
