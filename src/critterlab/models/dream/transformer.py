"""The decoder-only transformer that is the game.

- A frame's tokens and the action that led to it are summed into one position. That makes a frame
  cost one pass, and not one for each token.
- Small heads then take the next action, and read off the next frame slot by slot. So the blocks
  must hold the state of the game, whatever is done next. A head scores only its own slot's tokens,
  so no frame can be malformed.
- Attention sees the last `context` frames, and knows only how long ago each was (Shaw et al.,
  2018). With no absolute position, a cache of that size serves a dream of any length.
- The head of the status also sees how far the fields are from one another.
- Bins go in and come out as Fourier features of their value, and a head can also score a bin by
  its distance from the last one. No difference between frames is ever an input.
"""

from collections.abc import Callable
from itertools import combinations
from math import inf, tau
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, linear, pad, silu, softplus

from critterlab.models.dream.recipe import DreamRecipe
from critterlab.models.dream.tokens import Slot, Tokeniser
from critterlab.models.sites import UNTOUCHED, Sites

Cache = list[Tensor]
"""A ring for each block, of (keys and values, dreams, heads, context, head's width); and then the
last action, as (1, dreams, actions)."""
Choose = Callable[[int, Tensor], Tensor]  # (a slot's index, its logits) -> its value

_WAVES = 16
_NEAR = 8  # bins each way that a head can score by distance
_PEAK = 8  # so that near moves begin as far likelier than the rest


def normed(x: Tensor) -> Tensor:
    return nn.functional.layer_norm(x, x.shape[-1:])


class Table(nn.Module):
    """A vector for each token of a slot."""

    waves: Tensor

    def __init__(self, size: int, width: int, *, fourier: bool, scale: float) -> None:
        super().__init__()
        periods = 3 * (4 * size / 3) ** torch.linspace(0, 1, _WAVES * fourier)
        angles = tau * torch.arange(size)[:, None] / periods
        waves = torch.cat([angles.sin(), angles.cos()], 1)
        self.register_buffer("waves", waves, persistent=False)
        self.mix = nn.Parameter(torch.randn(waves.shape[1], width) * scale / _WAVES**0.5)
        self.own = nn.Parameter(torch.randn(size, width) * scale * (not fourier))

    def forward(self) -> Tensor:
        return self.own + self.waves @ self.mix if len(self.mix) else self.own


class Offsets(nn.Module):
    """Fourier features of how far each field is from each other one, in the world's units.

    Deaths are rare, and mostly a matter of such offsets. Learned from the fields one by one, the
    edge of a pipe stays blurred until a death has been seen at every height.
    """

    rates: Tensor

    def __init__(self, fields: list[Slot], width: int) -> None:
        super().__init__()
        rates = []
        for (i, one), (j, other) in combinations(enumerate(fields), 2):
            shortest, longest = 6 * max(one.step, other.step), 2 * max(one.span, other.span)
            for period in np.geomspace(shortest, longest, _WAVES // 2):
                rates.append(torch.zeros(len(fields)))
                rates[-1][i], rates[-1][j] = tau * one.step / period, -tau * other.step / period
        self.register_buffer("rates", torch.stack(rates).T, persistent=False)
        self.mix = nn.Parameter(torch.randn(2 * len(rates), width) / len(rates) ** 0.5)

    def forward(self, bins: Tensor) -> Tensor:
        angles = (bins[..., None] * self.rates).sum(-2)  # not a product, which autocast rounds
        return torch.cat([angles.sin(), angles.cos()], -1) @ self.mix


class Mlp(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.gate, self.up = nn.Linear(width, 2 * width), nn.Linear(width, 2 * width)
        self.down = nn.Linear(2 * width, width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        x = normed(x)
        out: Tensor = self.down(silu(self.gate(x)) * self.up(x))
        return out


class Attention(nn.Module):
    """Scores and weights are (dreams, heads, frames, context)."""

    def __init__(self, width: int, heads: int, context: int) -> None:
        super().__init__()
        self.heads, self.context = heads, context
        self.project, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width, bias=False)
        ago = torch.arange(context - 1, -1, -1)
        self.lag_bias = nn.Parameter(-ago * torch.logspace(0, -5, heads, base=2)[:, None, None] / 2)
        self.lag_keys = nn.Parameter(torch.zeros(heads, width // heads, context))
        self.lag_values = nn.Parameter(torch.zeros(heads, context, width // heads))

    def forward(self, x: Tensor, lags: Tensor, unseen: Tensor, past: Tensor | None) -> Tensor:
        """`lags` says how many frames ago each place of the context was."""
        projected = self.project(normed(x)).unflatten(-1, (3, self.heads, -1))
        projected = projected.permute(2, 0, 3, 1, 4)
        scale = projected.shape[-1] ** -0.5
        if past is None:
            queries, keys, values = projected.contiguous()
            scores = self._score_band(queries * scale, keys)
        else:
            past.index_copy_(-2, lags.argmin(keepdim=True), projected[1:])
            queries, keys, values = projected[0], past[0], past[1]
            scores = (queries * scale) @ keys.mT
        order = self.context - 1 - lags  # the tables run from the oldest frame to the newest
        scores = scores + torch.einsum("bhtd,hdc->bhtc", queries, scale * self.lag_keys[..., order])
        scores = scores + self.lag_bias[..., order].to(scores.dtype) + unseen.to(scores.dtype)
        weights = scores.softmax(-1)
        what = self._mix_band(weights, values) if past is None else weights @ values
        when = torch.einsum("bhtc,hcd->bhtd", weights, self.lag_values[:, order])
        heard: Tensor = self.out((what + when).transpose(1, 2).flatten(2))
        return heard

    # A whole sequence is cut into chunks of `context` frames, each of which meets itself and the
    # chunk before. Row i needs columns i + 1 to i + context: rows one longer shear that upright.

    def _score_band(self, queries: Tensor, keys: Tensor) -> Tensor:
        size = self.context
        wide = self._chunked(queries) @ self._with_chunk_before(keys).mT
        sheared = torch.unflatten(pad(wide.flatten(-2), (0, size)), -1, (size, 2 * size + 1))
        return sheared[..., 1 : size + 1].flatten(2, 3)

    def _mix_band(self, weights: Tensor, values: Tensor) -> Tensor:
        size = self.context
        sheared = pad(self._chunked(weights), (1, size))
        wide = torch.unflatten(sheared.flatten(-2)[..., :-size], -1, (size, 2 * size))
        return (wide @ self._with_chunk_before(values)).flatten(2, 3)

    def _chunked(self, x: Tensor) -> Tensor:
        return torch.unflatten(x, 2, (-1, self.context))

    def _with_chunk_before(self, x: Tensor) -> Tensor:
        chunks = self._chunked(x)
        return torch.cat([chunks.roll(1, dims=2), chunks], dim=3)


class Block(nn.Module):
    def __init__(self, recipe: DreamRecipe) -> None:
        super().__init__()
        self.attention = Attention(recipe.width, recipe.heads, recipe.context)
        self.mlp = Mlp(recipe.width)


class Move(nn.Module):
    """Scores each bin of a field by how far it is from the last one.

    Near moves lie under one bell, unless the field is random. All far moves one way score alike.
    """

    distances: Tensor

    def __init__(self, slot: Slot, width: int) -> None:
        super().__init__()
        self.random = slot.random
        self.score = nn.Linear(width, 2 * _NEAR + 3 if slot.random else 4)
        bins = torch.arange(slot.size)
        distances = (bins - bins[:, None]).clamp(-_NEAR - 1, _NEAR + 1) + _NEAR + 1
        self.register_buffer("distances", distances, persistent=False)

    def forward(self, x: Tensor, last: Tensor) -> Tensor:
        scores: Tensor = self.score(x).float()
        if not self.random:
            middle, sharpness, far_down, far_up = scores.chunk(4, -1)
            misses = torch.arange(-_NEAR, _NEAR + 1, device=x.device) - middle
            bell = _PEAK - misses.square() * softplus(sharpness)
            scores = torch.cat([far_down, bell, far_up], -1)
        return scores.gather(-1, embedding(last, self.distances))


class Readout(nn.Module):
    """The logits of one slot's tokens."""

    def __init__(self, slot: Slot, width: int, *, fourier: bool) -> None:
        super().__init__()
        self.table = Table(slot.size, width, fourier=fourier, scale=0.02)
        self.bias = nn.Parameter(torch.zeros(slot.size))
        self.move = Move(slot, width) if fourier else None

    def forward(self, x: Tensor, last: Tensor | None) -> Tensor:
        x = normed(x)
        logits = linear(x, self.table(), self.bias).float()
        return logits + self.move(x, last) if self.move else logits


class Transformer(nn.Module):
    """Every site holds (dreams, frames, width): frame t, and the action that led to it."""

    def __init__(self, tokeniser: Tokeniser, recipe: DreamRecipe) -> None:
        super().__init__()
        self.tokeniser, self.recipe = tokeniser, recipe
        width, fields, fourier = recipe.width, tokeniser.fields, recipe.embedding == "fourier"

        def table(slot: Slot) -> Table:
            return Table(slot.size, width, fourier=fourier and slot in fields, scale=0.5)

        self.inputs = nn.ModuleList(map(table, [*fields, *tokeniser.actions]))
        self.blocks = nn.ModuleList(Block(recipe) for _ in range(recipe.layers))
        self.actions = nn.ModuleList(map(table, tokeniser.actions))
        self.chosen = nn.ModuleList(map(table, fields))
        self.heads = nn.ModuleList(Mlp(width) for _ in tokeniser.dreamed)
        self.offsets = Offsets(fields, width) if fourier and len(fields) > 1 else None
        self.readouts = nn.ModuleList(
            Readout(slot, width, fourier=fourier and slot in fields) for slot in tokeniser.dreamed
        )
        parts = (".attention", ".mlp", "")
        self.site_names = (
            "embedding",
            *(f"blocks.{depth}{part}" for depth in range(recipe.layers) for part in parts),
        )

    def forward(
        self,
        frames: Tensor,
        levels: Tensor,
        following: Tensor,
        ages: Tensor | None = None,
        sites: Sites = UNTOUCHED,
    ) -> list[Tensor]:
        """Logits for each slot of the `following` frames, given the true slots before it.

        Inputs are (dreams, frames, slots). `ages` lets episodes lie end to end in one row.
        """
        if ages is None:
            ages = torch.arange(frames.shape[1], device=frames.device)[None]
        x = self.think(frames, levels, ages, None, sites)
        return self.read(x, frames, levels, lambda slot, _logits: following[..., slot])

    def think(
        self, frames: Tensor, levels: Tensor, ages: Tensor, cache: Cache | None, sites: Sites
    ) -> Tensor:
        """The last block's output. With a cache, it takes one frame, and writes it into that."""
        sites.among(self.site_names)
        length, context = frames.shape[1], self.recipe.context
        spare, newest = (0, ages[0, 0]) if cache else (-length % context, context - 1)
        lags = (newest + context - torch.arange(context, device=frames.device)) % context
        unseen = torch.where(lags > pad(ages, (0, spare))[:, None, :, None], -inf, 0.0)
        before = (cache[-1].transpose(0, 1) if cache else levels.roll(1, 1)) * (ages > 0)[..., None]
        if cache:
            cache[-1] = levels.transpose(0, 1).float()
        x = sites("embedding", _embedded(torch.cat([frames, before.long()], -1), self.inputs))
        for depth, block in enumerate(cast("list[Block]", self.blocks)):
            padded = pad(x, (0, 0, 0, spare)) if spare else x
            heard = block.attention(padded, lags, unseen, cache[depth] if cache else None)
            x = x + sites(f"blocks.{depth}.attention", heard[:, :length] if spare else heard)
            x = sites(f"blocks.{depth}", x + sites(f"blocks.{depth}.mlp", block.mlp(x)))
        return x

    def read(self, x: Tensor, frames: Tensor, levels: Tensor, choose: Choose) -> list[Tensor]:
        """The logits of each dreamed slot, where `choose` settles each field in turn."""
        x, logits, values = normed(x) + _embedded(levels, self.actions), [], []
        for slot, last in enumerate(frames.unbind(-1)):
            logits.append(self.readouts[slot](x + self.heads[slot](x), last))
            values.append(choose(slot, logits[slot]))
            x = x + embedding(values[slot], self.chosen[slot]())
        if self.offsets:
            x = x + self.offsets(torch.stack(values, dim=-1))
        return [*logits, self.readouts[-1](x + self.heads[-1](x), None)]

    def empty_cache(self, dreams: int) -> Cache:
        recipe = self.recipe
        shape = (2, dreams, recipe.heads, recipe.context, recipe.width // recipe.heads)
        shapes = [*[shape] * recipe.layers, (1, dreams, len(self.actions))]
        return [next(self.parameters()).new_zeros(each) for each in shapes]


def _embedded(values: Tensor, tables: nn.ModuleList) -> Tensor:
    slots = zip(values.unbind(-1), tables, strict=True)
    first, *others = (embedding(slot, table()) for slot, table in slots)
    return sum(others, first)
