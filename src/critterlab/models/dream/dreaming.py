"""A model run on its own output. Nothing here touches the real engine."""

from copy import copy

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from critterlab.models.dream.transformer import Cache, Transformer
from critterlab.models.sites import UNTOUCHED, Sites
from critterlab.worlds.courses import Courses
from critterlab.worlds.playing import DREAMING, chance
from critterlab.worlds.sight import Bins, Mask, Sight

FREE = -1  # in `given`: the model chooses this field
_COLDEST = 1e-6


def sample(logits: Tensor, temperature: Tensor, noise: Tensor, cutoff: float) -> Tensor:
    """The token at which `noise`, from 0 to 1, falls among the odds. At 0, the likeliest."""
    odds = ((logits - logits.amax(-1, keepdim=True)) / temperature.clamp(min=_COLDEST)).exp()
    running = torch.where(odds > cutoff, odds, 0.0).cumsum(-1)
    return (running[..., :-1] <= noise[..., None] * running[..., -1:]).sum(-1)


def next_frame(
    model: Transformer,
    frames: Tensor,
    levels: Tensor,
    age: Tensor,
    cache: Cache,
    noise: Tensor,
    temperature: Tensor,
    sites: Sites = UNTOUCHED,
    given: Tensor | None = None,
) -> tuple[Tensor, list[Tensor]]:
    """The value of each dreamed slot, and their logits. Inputs are (dreams, slots).

    A random field is always sampled as the model believes, and the rest at `temperature`.
    """
    slots, values = model.tokeniser.dreamed, []

    def choose(index: int, logits: Tensor) -> Tensor:
        heat = torch.ones_like(temperature) if slots[index].random else temperature
        value = sample(logits, heat, noise[:, index], model.recipe.cutoff)
        if given is not None and index < given.shape[1]:
            value = torch.where(given[:, index] == FREE, value, given[:, index])
        values.append(value)
        return value

    x = model.think(frames[:, None], levels[:, None], age.reshape(1, 1), cache, sites)
    logits = model.read(x[:, 0], frames, levels, choose)
    choose(len(slots) - 1, logits[-1])
    return torch.stack(values, dim=-1), logits


class Dream:
    """A `Game` that a model makes up from first frames. Each course seeds one dream's chance."""

    def __init__(
        self,
        model: Transformer,
        sight: Sight,
        frames: Bins,
        courses: Courses,
        temperature: float = 0.0,
        *,
        guard: bool = False,
    ) -> None:
        self.model, self.sight, self.frames, self.courses = model, sight, frames, courses
        self.temperature, self.guard = temperature, guard
        self.cache, self.age = model.empty_cache(len(frames)), 0
        self.logits: list[Tensor] = []
        """Of each slot of the latest frame."""

    @torch.no_grad()
    def step(
        self, levels: Bins, sites: Sites = UNTOUCHED, given: Bins | None = None
    ) -> NDArray[np.integer]:
        """Fields of `given` that are not FREE are taken as they are, which can prime a dream."""
        device = self.cache[0].device
        values, self.logits = next_frame(
            self.model,
            torch.tensor(self.frames, dtype=torch.long, device=device),
            torch.tensor(levels, dtype=torch.long, device=device),
            torch.tensor(self.age, device=device),
            self.cache,
            torch.tensor(self.noise(), device=device),
            torch.tensor(self.temperature, device=device),
            sites,
            None if given is None else torch.tensor(given, dtype=torch.long, device=device),
        )
        self.age += 1
        dreamed = values.cpu().numpy().astype(np.int16)
        self.frames, statuses = dreamed[:, :-1], dreamed[:, -1]
        return self._guarded(statuses) if self.guard else statuses

    def branched(self) -> "Dream":
        """A dream with the same past, whose future is its own."""
        branch = copy(self)
        branch.cache = [past.clone() for past in self.cache]
        return branch

    def keep(self, lanes: Mask) -> None:
        self.frames, self.courses = self.frames[lanes], self.courses[lanes]
        self.cache = [past[:, torch.as_tensor(lanes, device=past.device)] for past in self.cache]

    def noise(self) -> NDArray[np.float32]:
        """For the next frame."""
        slots = len(self.model.tokeniser.dreamed)
        return chance(self.courses, DREAMING, slots, skip=self.age * slots)

    def _guarded(self, statuses: Bins) -> NDArray[np.integer]:
        deaths = self.sight.deaths
        unless_hit = np.where(np.isin(statuses, deaths), 0, statuses)
        return np.where(self.sight.collisions(self.frames), deaths[0], unless_hit)
