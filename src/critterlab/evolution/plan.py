"""The settings of a search that are the same for every world and strategy."""

from typing import Annotated

from pydantic import Field

from critterlab.settings import Settings, Table
from critterlab.worlds.brain import MAX_LAYERS, MAX_NEURONS

MAX_EPISODES = 10_000_000  # in one generation
MAX_POPULATION_WEIGHTS = 200_000_000


class Lesson(Settings):
    """One stage of a curriculum."""

    until: int = Field(ge=1)
    """Its last generation."""
    world: Table
    """The world's settings that differ in it."""


class Plan(Settings):
    seed: int = Field(0, ge=0, lt=2**63)
    """Decides the first brains, every mutation and the training courses."""
    generations: int = Field(200, ge=1, le=1_000_000)
    """Raise it and run the same command again, and the run carries on."""
    budget: int | None = Field(None, ge=1)
    """Stop sooner, once training has taken this many creature-steps."""
    goal: float | None = None
    """Stop sooner, once leaders score this much on validation."""
    goal_checks: int = Field(1, ge=1, le=1000)
    """So many validations in a row must reach the goal."""
    population: int = Field(128, ge=2, le=1_000_000)
    """Brains in a generation."""
    courses: int = Field(3, ge=1, le=100_000)
    """New training courses in each generation. Every brain gets the same ones."""
    curriculum: tuple[Lesson, ...] = Field((), max_length=20)
    """Easier training at first, as in [{until = 50, world.steps = 120}]. Never in validation."""
    hidden: tuple[Annotated[int, Field(ge=1, le=MAX_NEURONS)], ...] = Field(
        (16, 16), max_length=MAX_LAYERS
    )
    """Neurons in each of the brain's hidden layers."""
    validation_courses: int = Field(100, ge=1, le=1_000_000)
    """The courses that choose the champion."""
    holdout_courses: int = Field(100, ge=1, le=1_000_000)
    """The courses that the champion is reported on. They choose nothing."""
    validate_every: int = Field(10, ge=0)
    """The leader of every so many generations is a candidate for champion. 0: none is."""
    finalists: int = Field(10, ge=1, le=10_000)
    """So are the leaders of this many last generations."""
    keep_brains: int = Field(24, ge=0, le=1000)
    """How many of a population's brains to keep for the page, from its best to its worst."""
    keep_every: int = Field(10, ge=1)
    """Keep them from the first generation, and from every so many."""

    def objection(self, weights: int) -> str | None:
        if self.goal is not None and not self.validate_every:
            return "a goal is checked on validation, so validate_every must be above 0."
        if self.population * self.courses > MAX_EPISODES:
            return f"population x courses must be at most {MAX_EPISODES:,}."
        if self.population * weights > MAX_POPULATION_WEIGHTS:
            return f"population x {weights:,} weights must be at most {MAX_POPULATION_WEIGHTS:,}."
        return None
