"""What one kind of model tells the training loop, and the commands that use its result."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Generic, Self, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from critterlab.models.recipe import Recipe
from critterlab.runs.files import Arrays

W = TypeVar("W")
R = TypeVar("R", bound=Recipe)
M = TypeVar("M", bound=nn.Module)

Batch = Mapping[str, Tensor]
Audit = dict[str, Any]


class Family(ABC, Generic[W, R, M]):
    """Models of one sort of world. Making one must be cheap: leave data until it is asked for.

    A model keeps its layers in `blocks`, and lists the sites that it has in `site_names`.
    """

    def __init__(self, world: W, recipe: R, threads: int = 1) -> None:
        self.world, self.recipe, self.threads = world, recipe, threads
        self.gathered: Arrays = {}
        """Data that `gather` drew from the model itself. It is saved with the optimisers."""

    @abstractmethod
    def build(self) -> M:
        """An untrained model. Call `untrained`, which seeds it."""

    @abstractmethod
    def batch(self, step: int, random: np.random.Generator) -> Arrays:
        """Training data, which may depend only on the arguments, the settings and `gathered`."""

    @abstractmethod
    def loss(self, model: M, batch: Batch) -> Tensor:
        """It runs under autocast, with the batch on the model's device."""

    @abstractmethod
    def validate(self, model: M) -> dict[str, float]:
        """Figures on validation episodes, for each checkpoint. The lowest `loss` is chosen."""

    @abstractmethod
    def audit(self, model: M, episodes: int | None = None, offset: int = 0) -> Audit:
        """What `evaluate --json` prints, measured on holdout episodes from `offset` on."""

    @abstractmethod
    def describe(self, audit: Audit) -> str:
        """What `evaluate` prints."""

    @abstractmethod
    def onnx(self, model: M) -> bytes:
        """One step of the model, as a page runs it."""

    def gather(self, model: M, step: int) -> None:
        """Called before each update, so that a family can add to `gathered`."""

    def reads_like(self, other: Self) -> bool:
        """Whether a model trained under the other's settings can be tried under these."""
        ours, theirs = (
            {name: weight.shape for name, weight in each.untrained().state_dict().items()}
            for each in (self, other)
        )
        return ours == theirs

    def untrained(self) -> M:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(self.recipe.seed)
            return self.build()


AnyFamily = Family[Any, Any, Any]
