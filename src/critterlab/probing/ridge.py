"""Ridge probes, fitted and scored from running sums, so that no activations are kept."""

from dataclasses import dataclass
from functools import cached_property
from math import nan

import torch
from torch import Tensor

PENALTIES = torch.logspace(-6, 2, 9, dtype=torch.float64)  # for each row, on standardised features
_STEADY = 1e-12  # a variance below this share of the mean square is only rounding


@dataclass(frozen=True)
class Sums:
    """The products of the columns of [1, features, targets], summed over rows."""

    products: Tensor
    width: int  # of the features

    @staticmethod
    def of(features: Tensor, targets: Tensor) -> "Sums":
        rows = torch.cat([torch.ones(len(features), 1), features, targets], 1).double()
        return Sums(rows.T @ rows, features.shape[1])

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(self.products + other.products, self.width)

    @cached_property
    def mean(self) -> Tensor:
        return self.products[0, 1:] / self.products[0, 0]

    @cached_property
    def covariance(self) -> Tensor:
        """A column that never varies has none."""
        squares = self.products[1:, 1:] / self.products[0, 0]
        covariance = squares - self.mean.outer(self.mean)
        varies = covariance.diag() > _STEADY * squares.diag()
        return covariance * varies.outer(varies)

    @property
    def features(self) -> slice:
        return slice(self.width)

    def targets(self, columns: slice) -> slice:
        return slice(self.width + columns.start, self.width + columns.stop)


@dataclass(frozen=True)
class Probe:
    weights: Tensor  # (features, the target's columns)
    bias: Tensor
    columns: slice  # of the targets

    def __call__(self, features: Tensor) -> Tensor:
        return (features.double() @ self.weights + self.bias).float()

    def r2(self, sums: Sums) -> float:
        """1 is perfect, and 0 is no better than the mean. NaN if there is nothing to explain."""
        x, y, covariance = sums.features, sums.targets(self.columns), sums.covariance
        offset = sums.mean[x] @ self.weights + self.bias - sums.mean[y]
        explained = self.weights * (2 * covariance[x, y] - covariance[x, x] @ self.weights)
        spread = covariance[y, y].trace()
        return float((explained.sum() - offset.square().sum()) / spread) if spread else nan


class Ridge:
    """Fits on some episodes, and chooses the penalty on others. One decomposition serves all."""

    def __init__(self, fitting: Sums, validation: Sums) -> None:
        self.fitting, self.validation = fitting, validation
        covariance = fitting.covariance[fitting.features, fitting.features]
        scale = covariance.diag().rsqrt().nan_to_num(0, 0, 0)
        self._strengths, axes = torch.linalg.eigh(covariance * scale.outer(scale))
        self._axes = axes * scale[:, None]

    def probe(self, columns: slice) -> Probe:
        sums = self.fitting
        x, y = sums.features, sums.targets(columns)
        along = self._axes.T @ sums.covariance[x, y]
        candidates = self._axes @ (along / (self._strengths + PENALTIES[:, None])[..., None])
        probes = [Probe(each, sums.mean[y] - sums.mean[x] @ each, columns) for each in candidates]
        return max(probes, key=lambda probe: probe.r2(self.validation))
