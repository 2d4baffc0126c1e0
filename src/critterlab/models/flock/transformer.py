"""A relational transformer: from a flock at one moment, each bird's next change of velocity.

- A token is one bird, and holds only its own velocity. No token has a number or a position, so
  renumbering or shifting the birds changes nothing, and any number of birds will do.
- The gap between two birds shapes both how much one hears of the other, and what it hears.
- Gaps are pooled by attention before they are widened, so nothing is birds x birds x width.
- A deaf round is one in which each bird attends to itself alone.
"""

from math import sqrt
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from critterlab.models.flock.recipe import FlockRecipe
from critterlab.models.sites import UNTOUCHED, Sites
from critterlab.worlds.swarm import Swarm

TYPICAL_CHANGE = 0.1  # of velocity per unit of time: the scale of the outputs
_BUMPS = 32
_BUMP_SCALE = 5.0  # a weight must fall by many powers of e, at the rate that suits the other layers
_GAP_WIDTH, _BIAS_WIDTH = 64, 16
_TINY = 1e-20  # a floor, and never a term: the ONNX exporter takes adding so little for adding 0


class Gaps(NamedTuple):
    features: Tensor  # laid out as its kind of `Listener` likes
    direction: Tensor  # (flocks, 2, birds, others), of length 1, or 0 from a bird to itself


class Listener(nn.Module):
    """How a round uses the gaps. This one ignores them, as a plain transformer does."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heard_width = width

    @staticmethod
    def describe(gap: Tensor, distance: Tensor) -> Tensor:
        """Features that all rounds share, from gaps and distances in units of half the sky."""
        return distance

    def forward(self, gaps: Gaps) -> Tensor | float:
        """What the gaps add to the logits, (flocks, heads, birds, others)."""
        return 0.0

    def hear(self, pattern: Tensor, values: Tensor, gaps: Gaps) -> Tensor:
        """(flocks, heads, birds, heard_width / heads)"""
        return pattern @ values


class BumpListener(Listener):
    """Each head has two free-form curves over distance: a loudness, and a gain on the direction."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__(width + 3 * heads, heads)
        fading = -torch.linspace(0.5, 2, heads)[:, None] * torch.linspace(0, 1, _BUMPS)
        self.loudness = nn.Parameter(functional.pad(fading, (0, 1)))
        self.gain = nn.Parameter(torch.randn(heads, _BUMPS + 1) * 0.02)

    @staticmethod
    def describe(gap: Tensor, distance: Tensor) -> Tensor:
        """(bumps, pairs): triangles at even distances, and one more for a bird itself."""
        place = (distance.clamp(max=1) * (_BUMPS - 1)).lerp(
            distance.new_tensor(_BUMPS), _itself(distance)
        )
        knots = torch.arange(_BUMPS + 1, device=gap.device)[:, None]
        return (place.flatten() - knots).abs_().neg_().add_(1).clamp_(min=0)

    def forward(self, gaps: Gaps) -> Tensor:
        return self._along((self.loudness * _BUMP_SCALE).exp(), gaps).clamp(min=_TINY).log()

    def hear(self, pattern: Tensor, values: Tensor, gaps: Gaps) -> Tensor:
        gains = pattern * self._along(self.gain * _BUMP_SCALE, gaps)
        bearing = (gains[:, :, None] * gaps.direction[:, None]).sum(-1).mT
        own_share = (pattern * _itself(pattern)).sum(-1, keepdim=True)
        return torch.cat([pattern @ values, bearing, own_share], -1)

    @staticmethod
    def _along(curves: Tensor, gaps: Gaps) -> Tensor:
        flocks, _, birds, others = gaps.direction.shape
        return (curves @ gaps.features).view(-1, flocks, birds, others).transpose(0, 1)


class MlpListener(Listener):
    """The write-up's: small MLPs turn (dx, dy, distance) into a bias and an added value."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__(width, heads)
        self.bias = nn.Sequential(
            nn.Linear(3, _BIAS_WIDTH), nn.GELU(), nn.Linear(_BIAS_WIDTH, heads)
        )
        self.hidden, self.value = nn.Linear(3, _GAP_WIDTH), nn.Linear(_GAP_WIDTH, width)

    @staticmethod
    def describe(gap: Tensor, distance: Tensor) -> Tensor:
        return torch.cat([gap, distance[:, None]], 1).movedim(1, -1)

    def forward(self, gaps: Gaps) -> Tensor:
        bias: Tensor = self.bias(gaps.features)
        return bias.movedim(-1, 1)

    def hear(self, pattern: Tensor, values: Tensor, gaps: Gaps) -> Tensor:
        heads = pattern.shape[1]
        pooled = pattern.transpose(1, 2) @ functional.gelu(self.hidden(gaps.features))
        weights = self.value.weight.view(heads, -1, _GAP_WIDTH)
        added = torch.einsum("fbhg,hwg->fhbw", pooled, weights)
        return pattern @ values + added + self.value.bias.view(heads, 1, -1)


_LISTENERS = {"bumps": BumpListener, "mlp": MlpListener, "absolute": Listener}


class Round(nn.Module):
    """A pre-norm block: the birds listen, and then each thinks alone."""

    def __init__(self, name: str, recipe: FlockRecipe) -> None:
        super().__init__()
        width, self.name, self.heads = recipe.width, name, recipe.heads
        self.gated = recipe.feed_forward == "swiglu"
        self.listener = _LISTENERS[recipe.positions](width, recipe.heads)
        self.listening_norm, self.thinking_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv = nn.Linear(width, 3 * width)
        self.out = nn.Linear(self.listener.heard_width, width)
        self.up = nn.Linear(width, 4 * width)
        self.down = nn.Linear((2 if self.gated else 4) * width, width)
        nn.init.zeros_(self.down.weight)

    def forward(self, x: Tensor, gaps: Gaps, deaf: Tensor | None, sites: Sites) -> Tensor:
        qkv = self.qkv(self.listening_norm(x)).unflatten(-1, (3, self.heads, -1))
        queries, keys, values = qkv.permute(2, 0, 3, 1, 4)
        pattern = (queries @ keys.mT / sqrt(keys.shape[-1]) + self.listener(gaps)).softmax(-1)
        if deaf is not None:
            pattern = pattern * (1 - deaf) + _itself(pattern) * deaf
        pattern = sites(f"{self.name}.pattern", pattern.transpose(1, 2)).transpose(1, 2)
        heard = self.listener.hear(pattern, values, gaps).transpose(1, 2).flatten(2)
        x = x + sites(f"{self.name}.attention", self.out(heard))

        hidden = self.up(self.thinking_norm(x))
        if self.gated:
            gate, signal = hidden.chunk(2, -1)
            hidden = functional.silu(gate) * signal
        else:
            hidden = functional.gelu(hidden)
        return sites(self.name, x + sites(f"{self.name}.mlp", self.down(hidden)))


class FlockTransformer(nn.Module):
    """Sites are (flocks, birds, width), but a `pattern` is (flocks, birds, heads, others)."""

    def __init__(self, world: Swarm, recipe: FlockRecipe) -> None:
        super().__init__()
        self.world, self.recipe = world, recipe
        names = [f"blocks.{number}" for number in range(recipe.rounds)]
        parts = (".pattern", ".attention", ".mlp", "")
        self.site_names = ("embedding", *(name + part for name in names for part in parts))
        self.embedding = nn.Linear(len(self._tokens(torch.ones(4))), recipe.width)
        self.blocks = nn.ModuleList(Round(name, recipe) for name in names)
        self.head = nn.Linear(recipe.width, 2)
        nn.init.zeros_(self.head.weight)

    def forward(
        self, birds: Tensor, deaf: Tensor | None = None, sites: Sites = UNTOUCHED
    ) -> Tensor:
        """(flocks, birds, 4) of x, y, vx, vy -> (flocks, birds, 2), per unit of time.

        `deaf` has a number for each round: 0 if it listens, 1 if it is deaf.
        """
        sites.among(self.site_names)
        gaps, x = (
            self._gaps(birds[..., :2]),
            sites("embedding", self.embedding(self._tokens(birds))),
        )
        for number, block in enumerate(self.blocks):
            x = block(x, gaps, None if deaf is None else deaf[number], sites)
        change: Tensor = self.head(x) * TYPICAL_CHANGE
        return change

    def _gaps(self, positions: Tensor) -> Gaps:
        skies = (positions.mT[:, :, None] - positions.mT[..., None]) / self.world.size
        gap = 2 * (skies - skies.round())
        distance = (gap * gap).sum(1).sqrt()
        features = _LISTENERS[self.recipe.positions].describe(gap, distance)
        return Gaps(features, gap / distance[:, None].clamp(min=_TINY))

    def _tokens(self, birds: Tensor) -> Tensor:
        world, velocity = self.world, birds[..., 2:]
        features = [velocity]
        if self.recipe.positions == "absolute":
            features.append(4 * (birds[..., :2] / world.size % 1) - 2)
        if self.recipe.speed_features:
            speed = (velocity * velocity).sum(-1, keepdim=True).sqrt()
            heading = velocity / speed.clamp(min=_TINY)
            # The push that would take a bird to a limit in one tick. Past it, this is negative.
            room = torch.cat([speed - world.min_speed, world.max_speed - speed], -1) / world.tick
            inside, past = room.relu() / TYPICAL_CHANGE, (-room).relu()
            limits = torch.cat([(-inside).exp(), (-inside / 5).exp(), past], -1)
            features += [heading, speed, limits, *(limits * axis for axis in heading.chunk(2, -1))]
        return torch.cat(features, -1)


def _itself(pairs: Tensor) -> Tensor:
    return torch.eye(pairs.shape[-1], dtype=pairs.dtype, device=pairs.device)
