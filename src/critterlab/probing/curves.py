"""How a site's mean activation moves with one variable, while the others stay as they are.

It is the difference of means between two values, made smooth: activations are fitted as a sum of
piecewise-linear curves, one for each number of each variable.
"""

import torch
from torch import Tensor

from critterlab.probing.subject import Sample, Values

_KNOTS = 16
_PENALTY = 1e-2  # in rows. It only settles the constant that the curves could pass between them


class Knots:
    """Placed at the quantiles of a sample."""

    def __init__(self, sample: Sample) -> None:
        self._names, shares = list(sample.variables), torch.linspace(0, 1, _KNOTS)
        columns = self._columns(sample.variables)[:, sample.like_trials]
        self._knots = [column.quantile(shares).unique() for column in columns]
        design = self.spread(sample.variables).double() * sample.like_trials[:, None]
        gram = design.T @ design + _PENALTY * torch.eye(design.shape[1])
        self.fitter: Tensor = torch.linalg.solve(gram, design.T)
        """(knots, rows): times the sample's activations, it gives the activation at each knot."""

    def spread(self, values: Values) -> Tensor:
        """(rows, knots): each number shared between the two knots that it lies between."""
        return torch.cat(list(map(_between, self._columns(values), self._knots)), 1)

    def _columns(self, values: Values) -> Tensor:
        return torch.cat([values[name] for name in self._names], 1).T


def _between(column: Tensor, knots: Tensor) -> Tensor:
    passed = ((column[:, None] - knots[:-1]) / knots.diff()).clamp(0, 1)
    ones = torch.ones(len(column), 1)
    return -torch.cat([ones, passed, 0 * ones], 1).diff()
