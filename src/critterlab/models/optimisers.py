"""Muon and AdamW, as one optimiser whose state is plain arrays."""

from collections import defaultdict

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from critterlab.models.recipe import Recipe

_MOMENTUM, _BETAS = 0.95, (0.9, 0.95)
_NARROWEST = 8  # a thinner matrix is in effect a few vectors, which AdamW serves better


def orthogonalised(matrices: Tensor) -> Tensor:
    """Each matrix of a stack, with its singular values brought near 1 (Jordan et al., 2024).

    `torch.optim.Muon` does this one matrix at a time, in bfloat16 even where that is emulated.
    """
    tall = matrices.shape[1] > matrices.shape[2]
    x: Tensor = matrices.mT if tall else matrices
    lengths: Tensor = x.norm(dim=(1, 2), keepdim=True)
    x = x / (lengths + 1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = x.baddbmm(gram.baddbmm(gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.mT if tall else x


class Optimiser:
    def __init__(self, model: nn.Module, recipe: Recipe) -> None:
        self.recipe, self.weights = recipe, dict(model.named_parameters())
        self.matrices = [
            name
            for name, weight in self.weights.items()
            if name.startswith(("blocks.", "heads."))
            and weight.ndim == 2
            and min(weight.shape) >= _NARROWEST
        ]
        self.others = [name for name in self.weights if name not in self.matrices]
        self.state = {
            f"{moment}.{name}": torch.zeros_like(weight)
            for name, weight in self.weights.items()
            for moment in ("mean", "square")
        }

    @torch.no_grad()
    def update(self, step: int, gradients: dict[str, Tensor]) -> None:
        if self.recipe.optimiser == "muon":
            self._muon(self.matrices, step, gradients)
        else:
            self._adamw(self.matrices, step, gradients, self.recipe.weight_decay)
        self._adamw(self.others, step, gradients, 0.0)

    def _muon(self, names: list[str], step: int, gradients: dict[str, Tensor]) -> None:
        rate = self.recipe.muon_rate * self.recipe.pace(step)
        alike: dict[torch.Size, dict[str, Tensor]] = defaultdict(dict)
        for name in names:
            gradient = gradients[name]
            mean = self.state[f"mean.{name}"].lerp_(gradient, 1 - _MOMENTUM)
            alike[gradient.shape][name] = gradient.lerp(mean, _MOMENTUM)
        for (rows, columns), pulls in alike.items():
            moves = orthogonalised(torch.stack(list(pulls.values())))
            for name, move in zip(pulls, moves, strict=True):
                weight = self.weights[name].mul_(1 - rate * self.recipe.weight_decay)
                weight.sub_(move, alpha=rate * max(1, rows / columns) ** 0.5)

    def _adamw(
        self, names: list[str], step: int, gradients: dict[str, Tensor], decay: float
    ) -> None:
        adamw(
            [self.weights[name] for name in names],
            [gradients[name] for name in names],
            [self.state[f"mean.{name}"] for name in names],
            [self.state[f"square.{name}"] for name in names],
            [],
            [torch.tensor(float(step)) for _ in names],
            foreach=True,
            amsgrad=False,
            beta1=_BETAS[0],
            beta2=_BETAS[1],
            lr=self.recipe.rate * self.recipe.pace(step),
            weight_decay=decay,
            eps=1e-8,
            maximize=False,
        )
