"""How a dream is trained: its data, its loss, and the remedies for phantom deaths."""

from functools import cached_property
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from critterlab.errors import CritterlabError
from critterlab.models.dream.audit import accuracy, audit, dreamed_episodes, logits_of
from critterlab.models.dream.deaths import nearly_collides, surely_collides
from critterlab.models.dream.recipe import MAX_AUDIT_FRAMES, DreamRecipe
from critterlab.models.dream.step import step_as_onnx
from critterlab.models.dream.summary import describe
from critterlab.models.dream.tokens import UNGRADED, Tokeniser, rows
from critterlab.models.dream.transformer import Transformer
from critterlab.models.family import Audit, Batch, Family
from critterlab.runs.files import Arrays
from critterlab.worlds.courses import Courses, Split
from critterlab.worlds.dreamable import AnyDreamable
from critterlab.worlds.playing import real_episodes
from critterlab.worlds.sight import Sight

_POOL_EPISODES, _POOL_FRAMES = 1024, 512_000  # the most training data in memory
_POOL_UPDATES = 128  # after which it is made anew
_VALIDATION_EPISODES = 64
_LEAD_UP = 32  # frames before a death, in the extra data
_DAGGER_EPISODES, _DAGGER_SHARE = 128, 0.25
_POOLS, _DAGGER = range(2)  # streams of the seed


class DreamFamily(Family[AnyDreamable, DreamRecipe, Transformer]):
    def __init__(self, world: AnyDreamable, recipe: DreamRecipe, threads: int = 1) -> None:
        super().__init__(world, recipe, threads)
        self.sight, self.horizon = Sight(world), min(world.steps, recipe.horizon)
        self.tokeniser = Tokeniser(self.sight)
        self._pool: tuple[int, Arrays, Arrays] | None = None
        self._holdout(recipe.holdout_episodes, 0)  # refused now, and not after training
        for remedy in ("guard", "dagger_rounds"):
            if getattr(recipe, remedy) and not self.sight.has_geometry:
                raise CritterlabError(
                    f"learn.{remedy} needs the world to say what a death looks like. "
                    "Give it `ended` and `collides` methods."
                )

    def build(self) -> Transformer:
        return Transformer(self.tokeniser, self.recipe)

    def batch(self, step: int, random: np.random.Generator) -> Arrays:
        real, lead_ups = self._real_rows(step // _POOL_UPDATES)
        size = self.recipe.batch
        extras = [
            _run_of(table, round(size * share), random)
            for table, share in ((lead_ups, self.recipe.death_data), (self.gathered, _DAGGER_SHARE))
            if share and len(table.get("ages", ()))
        ]
        rest = _run_of(real, size - sum(len(each["ages"]) for each in extras), random)
        return {name: column[None] for name, column in _joined([rest, *extras]).items()}

    def loss(self, model: Transformer, batch: Batch) -> Tensor:
        logits = model(batch["frames"], batch["levels"], batch["following"], batch["ages"])
        each_slot = [slot[0] for slot in logits]
        return self._surprise(each_slot, batch["targets"][0], self.recipe.death_weight)

    def validate(self, model: Transformer) -> dict[str, float]:
        table = self._validation_rows
        logits = [torch.cat(slot).cpu() for slot in zip(*logits_of(model, table), strict=True)]
        likeliest = torch.stack([slot.argmax(-1) for slot in logits], dim=-1).numpy()
        exact = accuracy(self.sight, table, likeliest)
        return {
            "loss": self._surprise(logits, torch.as_tensor(table["targets"]), 1.0).item(),
            **{f"{name}_exact": share for name, share in exact.items() if share is not None},
        }

    def gather(self, model: Transformer, step: int) -> None:
        """DAgger, in the second half of training. Geometry grades the status, and nothing else."""
        rounds = np.linspace(0.5, 1, self.recipe.dagger_rounds, endpoint=False)
        if step not in (rounds * self.recipe.updates).astype(int):
            return
        sight, courses = self.sight, self._courses(_DAGGER_EPISODES, _DAGGER, step)
        table = rows(
            dreamed_episodes(model, sight, self.world.blend, courses, self.horizon, guard=True)
        )
        frames, targets = table["following"], table["targets"]
        too_close_to_call = nearly_collides(sight, frames) & ~surely_collides(sight, frames)
        targets[:, :-1] = targets[too_close_to_call, -1] = UNGRADED
        self.gathered = _joined([self.gathered, table]) if self.gathered else table

    def audit(self, model: Transformer, episodes: int | None = None, offset: int = 0) -> Audit:
        count = self.recipe.holdout_episodes if episodes is None else episodes
        courses = self._holdout(count, offset)
        return audit(model, self.sight, courses, self.horizon, guard=self.recipe.guard)

    def reads_like(self, other: Self) -> bool:
        return self.tokeniser.slots == other.tokeniser.slots and super().reads_like(other)

    def describe(self, audit: Audit) -> str:
        return describe(audit)

    def onnx(self, model: Transformer) -> bytes:
        return step_as_onnx(model, self.sight.deaths)

    def _surprise(self, logits: list[Tensor], targets: Tensor, death_weight: float) -> Tensor:
        """Nats a frame."""
        status = logits[-1].new_ones(self.tokeniser.status.size)
        status[self.sight.deaths] = death_weight
        weights = [None] * len(self.tokeniser.fields) + [status]
        each_slot = [
            cross_entropy(slot, wanted, weight, ignore_index=UNGRADED, reduction="sum")
            for slot, wanted, weight in zip(logits, targets.T, weights, strict=True)
        ]
        return torch.stack(each_slot).sum() / len(targets)

    def _real_rows(self, pool: int) -> tuple[Arrays, Arrays]:
        """Whole episodes, and the ends of those that die."""
        if self._pool is None or self._pool[0] != pool:
            count = min(_POOL_EPISODES, _POOL_FRAMES // self.horizon)
            courses = self._courses(count, _POOLS, pool)
            episodes = real_episodes(self.sight, self.world.blend, courses, self.horizon)
            dying = episodes[np.isin(episodes.endings, self.sight.deaths)]
            self._pool = pool, rows(episodes), rows(dying, np.maximum(dying.steps - _LEAD_UP, 0))
        return self._pool[1:]

    @cached_property
    def _validation_rows(self) -> Arrays:
        courses = Split.VALIDATION.courses(_VALIDATION_EPISODES)
        return rows(real_episodes(self.sight, self.world.blend, courses, self.horizon))

    def _holdout(self, count: int, offset: int) -> Courses:
        if count * self.horizon > MAX_AUDIT_FRAMES:
            raise CritterlabError(
                f"{count:,} episodes of {self.horizon:,} frames are too many to audit at once. "
                f"The limit is {MAX_AUDIT_FRAMES // self.horizon:,} episodes."
            )
        return Split.HOLDOUT.courses(count, offset)

    def _courses(self, count: int, stream: int, number: int) -> Courses:
        random = np.random.default_rng([self.recipe.seed, number, stream, 1])
        return Split.TRAINING.sample(count, random)


def _run_of(table: Arrays, count: int, random: np.random.Generator) -> Arrays:
    """So many rows, from the start of some episode on."""
    start = random.choice(np.flatnonzero(table["ages"] == 0))
    chosen = (start + np.arange(count)) % len(table["ages"])
    return {name: column[chosen] for name, column in table.items()}


def _joined(tables: list[Arrays]) -> Arrays:
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
