"""Learning a swarm: its data, its loss, its audit and its ONNX step."""

from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

from critterlab.errors import CritterlabError
from critterlab.models.exporting import to_onnx
from critterlab.models.family import Audit, Batch, Family
from critterlab.models.flock import audit
from critterlab.models.flock.audit import shown
from critterlab.models.flock.moments import Moments, gusted, turned
from critterlab.models.flock.recipe import FlockRecipe
from critterlab.models.flock.transformer import TYPICAL_CHANGE, FlockTransformer
from critterlab.models.sites import Sites
from critterlab.runs.files import Arrays
from critterlab.worlds.courses import Split
from critterlab.worlds.swarm import Swarm
from critterlab.worlds.swarm.sky import Sky

MOST_BIRDS = 200  # attention's cost grows with their square
TEST_CLIPS, TEST_MOMENTS = 300, 100  # the moments are spread evenly through each clip
_VALIDATION_CLIPS, _VALIDATION_MOMENTS = 48, 24
_HUBER_KNEE = 0.1  # in typical changes


class FlockFamily(Family[Swarm, FlockRecipe, FlockTransformer]):
    def __init__(self, world: Swarm, recipe: FlockRecipe, threads: int = 1) -> None:
        if not 2 <= world.birds <= MOST_BIRDS:
            raise CritterlabError(
                f"world.birds is {world.birds:,}, but a model needs from 2 to {MOST_BIRDS}."
            )
        super().__init__(world, recipe, threads)
        self.sky = Sky(world, threads=threads)

    def moments(self, split: Split, clips: int, each: int, offset: int = 0) -> Moments:
        """About `each` moments of each clip, evenly spaced."""
        stride = max(1, self.world.steps // each)
        return Moments.of(self.sky, split.courses(clips, offset), np.s_[stride // 2 :: stride])

    def build(self) -> FlockTransformer:
        return FlockTransformer(self.world, self.recipe)

    def batch(self, step: int, random: np.random.Generator) -> Arrays:
        recipe, (birds, changes, _) = self.recipe, self._training
        clips = random.integers(len(birds), size=recipe.batch)
        ticks = (random.random(recipe.batch) ** recipe.early_bias * birds.shape[1]).astype(int)
        birds, changes = birds[clips, ticks], changes[clips, ticks]
        if gusts := round(recipe.gusts * recipe.batch):
            birds[:gusts], changes[:gusts] = gusted(self.sky, birds[:gusts], random)
        if recipe.turns:
            birds, changes = np.split(turned(np.dstack([birds, changes]), random), [4], axis=-1)
        return {"birds": birds, "changes": changes}

    def loss(self, model: FlockTransformer, batch: Batch) -> Tensor:
        return self._loss_of(model(batch["birds"]) - batch["changes"])

    def validate(self, model: FlockTransformer) -> dict[str, float]:
        moments = self._validation
        guesses = audit.pilot(model)(moments.birds)
        errors = (guesses - moments.changes)[:, int(self.recipe.skip * guesses.shape[1]) :]
        return {
            "loss": self._loss_of(torch.tensor(errors)).item(),
            **audit.next_move(guesses, moments),
        }

    def audit(self, model: FlockTransformer, episodes: int | None = None, offset: int = 0) -> Audit:
        clips = TEST_CLIPS if episodes is None else episodes
        courses, fly = Split.HOLDOUT.courses(clips, offset), audit.pilot(model)
        moments = self.moments(Split.HOLDOUT, clips, TEST_MOMENTS, offset)
        guesses, starts = fly(moments.birds), courses[: self.recipe.flights]
        return {
            "clips": clips,
            **audit.next_move(guesses, moments),
            "position_error": audit.drift(self.sky, fly, courses),
            "flights": len(starts),
            "free_flight": [
                audit.free_flight(self.sky, fly, starts, birds)
                for birds in dict.fromkeys([self.world.birds, audit.CROWD])
            ],
            "left_out": {
                name: audit.left_out(changes, moments.pushes, self.world.rules)
                for name, changes in (("model", guesses), ("simulator", moments.changes))
            },
        }

    def describe(self, figures: Audit, /) -> str:
        overall, early, calm = (shown(figures[key], 4) for key in ("r2", "early_r2", "calm_r2"))
        astray = shown(figures["position_error"], 3)
        lines = [
            f"test R² {overall}: {early} on early ticks, {calm} on calm ones "
            f"({figures['clips']:,} clips, never used for selection)",
            f"after {audit.DRIFT_TICKS} free ticks, a bird is {astray} "
            f"from where the simulator has it, in a sky of {self.world.size:g}",
            f"after {audit.FLIGHT_TICKS}, the model beside the simulator "
            f"(means of {figures['flights']} starts):",
        ]
        for flight in figures["free_flight"]:
            model, simulator = flight["model"], flight["simulator"]
            pairs = (
                f"{name} {shown(model[name], 2)} / {shown(simulator[name], 2)}" for name in model
            )
            lines.append(f"  {flight['birds']} birds: {', '.join(pairs)}")
        return "\n".join(lines)

    def onnx(self, model: FlockTransformer) -> bytes:
        birds = torch.tensor(self.sky.begin(Split.SHOWCASE.courses(1), 13)[0, :, :4])
        inputs = {"birds": birds, "deaf": torch.zeros(self.recipe.rounds)}
        outputs = ["change", *model.site_names]
        return to_onnx(_OneFlock(model), inputs, outputs, any_length=["birds"])

    @cached_property
    def _training(self) -> Moments:
        courses = Split.TRAINING.sample(self.recipe.clips, np.random.default_rng(self.recipe.seed))
        return Moments.of(self.sky, courses, np.s_[int(self.recipe.skip * self.world.steps) :])

    @cached_property
    def _validation(self) -> Moments:
        return self.moments(Split.VALIDATION, _VALIDATION_CLIPS, _VALIDATION_MOMENTS)

    def _loss_of(self, errors: Tensor) -> Tensor:
        squares = (errors.float() / TYPICAL_CHANGE).square().sum(-1)
        if self.recipe.loss == "squared":
            return squares.mean()
        return (squares + _HUBER_KNEE**2).sqrt().mean() - _HUBER_KNEE


class _OneFlock(nn.Module):
    """The model with its deafness as an input, and all of its sites as outputs."""

    def __init__(self, model: FlockTransformer) -> None:
        super().__init__()
        self.model = model

    def forward(self, birds: Tensor, deaf: Tensor) -> tuple[Tensor, ...]:
        sites = Sites(record=self.model.site_names)
        change = self.model(birds[None], deaf, sites)
        return change[0], *(sites.recorded[name][0] for name in sites.record)
