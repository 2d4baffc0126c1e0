"""LEACE (Belrose et al., 2023): the least change after which no linear probe reads a variable.

With S the covariance of the activations x, and C their covariance with the variable, it is

    x - C (C' S+ C)+ C' S+ (x - mean)
"""

from dataclasses import dataclass

from torch import Tensor
from torch.linalg import pinv

from critterlab.probing.ridge import Sums

_RANK_TOLERANCE = 1e-9  # what float32 activations leave of a direction that they do not span


@dataclass(frozen=True)
class Eraser:
    mean: Tensor
    projection: Tensor

    @staticmethod
    def fit(sums: Sums, cross: Tensor) -> "Eraser":
        """`cross` is C, as (features, the variable's numbers)."""
        x = sums.features
        reader = pinv(sums.covariance[x, x], rtol=_RANK_TOLERANCE, hermitian=True) @ cross
        return Eraser(sums.mean[x], reader @ pinv(cross.T @ reader) @ cross.T)

    def __call__(self, activations: Tensor) -> Tensor:
        return activations - ((activations - self.mean) @ self.projection).float()
