"""The winner's curse: the best score on a few courses is partly luck, and does not come again."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from critterlab.evolution.journal import Generation

_FAR_ABOVE = 0.2  # of the training score


@dataclass(frozen=True)
class Curse:
    """Means over the validated generations in the last half of a search."""

    training: float  # the best score of the generation
    validation: float  # its leader's

    @staticmethod
    def of(generations: list[Generation], champion_validation: float) -> "Curse":
        rows = [each.figures for each in generations[len(generations) // 2 :]]
        pairs = [(row["best"], row["validation"]) for row in rows if np.isfinite(row["validation"])]
        training, validation = np.mean(pairs or [(rows[-1]["best"], champion_validation)], axis=0)
        return Curse(float(training), float(validation))

    @property
    def flagged(self) -> bool:
        return self.training - self.validation > _FAR_ABOVE * abs(self.training)

    def as_json(self) -> dict[str, Any]:
        return {**asdict(self), "gap": self.training - self.validation, "flagged": self.flagged}

    def __str__(self) -> str:
        return (
            f"winner's curse: late in the search, the best in training scored "
            f"{self.training:,.1f}, but the leaders only {self.validation:,.1f} on validation"
        )
