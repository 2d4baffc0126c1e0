"""The study file, and the conditions that it stands for."""

import json
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from critterlab.settings import Settings, Table, flattened

MAX_CONDITIONS = 200
MAX_SEEDS = 1000
MAX_JOBS = 10_000


@dataclass(frozen=True)
class Variant:
    """One condition as the user wrote it: an experiment, and what is changed in it."""

    name: str
    experiment: str
    settings: Table


class Design(Settings):
    description: str = ""
    """The question that it asks."""
    experiment: str
    """What `command` would take as its target."""
    command: Literal["evolve", "learn", "inspect"] = "evolve"
    """What each job does. `inspect` learns first."""
    seeds: int = Field(10, ge=1, le=MAX_SEEDS)
    """Runs of each condition."""
    measures: tuple[str, ...] = Field((), max_length=50)
    """Dotted keys of each run's JSON. Conditions are compared on the first."""
    lower_is_better: bool = False
    """Whether less of the first measure is better."""
    settings: Table = Field({})
    """Changes for every condition."""
    grid: Table = Field({})
    """A list of values for each setting. Every combination is a condition."""
    conditions: tuple[Table, ...] = ()
    """Named sets of changes, each crossed with the grid. The first is the baseline."""

    @field_validator("grid")
    @classmethod
    def _has_lists(cls, grid: Table) -> Table:
        axes = flattened(grid)
        for key, values in axes.items():
            if not isinstance(values, list) or not values:
                raise ValueError(f"gives {key} as {values!r}. Give a list, as in {key} = [1, 2].")
        return axes

    @model_validator(mode="after")
    def _is_feasible(self) -> Self:
        count = max(1, len(self.conditions)) * prod(map(len, self.grid.values()))
        if count > MAX_CONDITIONS:
            raise ValueError(f"has {count:,} conditions, but the limit is {MAX_CONDITIONS}.")
        if count * self.seeds > MAX_JOBS:
            raise ValueError(
                f"has {count * self.seeds:,} jobs ({count} conditions x {self.seeds:,} seeds), "
                f"but the limit is {MAX_JOBS:,}."
            )
        names = [variant.name for variant in self.variants()]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"has the condition '{twice}' twice. Remove or rename one.")
        return self

    def variants(self) -> list[Variant]:
        points = [dict(zip(self.grid, row, strict=True)) for row in product(*self.grid.values())]
        return [
            self._variant(dict(condition), point)
            for condition in self.conditions or [{}]
            for point in points
        ]

    def _variant(self, condition: Table, point: Table) -> Variant:
        given = condition.pop("name", None)
        names = _labels(flattened(condition)) if given is None else [str(given)]
        changes = flattened(self.settings) | flattened(condition) | point
        experiment = str(changes.pop("experiment", self.experiment))
        return Variant(", ".join(names + _labels(point)) or experiment, experiment, changes)


def _labels(settings: Table) -> list[str]:
    return [f"{key}={_text(value)}" for key, value in settings.items()]


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str)
