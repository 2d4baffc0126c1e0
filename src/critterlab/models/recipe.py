"""The settings of training that every family of models shares. Reading them needs no torch."""

from math import cos, pi
from typing import Literal

import numpy as np
from pydantic import Field

from critterlab.settings import Settings


class Recipe(Settings):
    """An experiment's `[learn]` table. A family adds its own settings, and may change defaults."""

    seed: int = Field(0, ge=0, lt=2**63)
    """Decides the first weights, the training episodes and every batch."""
    updates: int = Field(2000, ge=1, le=10_000_000)
    """Steps of the optimiser."""
    batch: int = Field(64, ge=1, le=4096)
    """Examples in one update."""
    optimiser: Literal["muon", "adamw"] = "muon"
    """Muon moves the matrices of the blocks, and leaves the rest to AdamW."""
    rate: float = Field(0.003, gt=0)
    """AdamW's highest learning rate."""
    muon_rate: float = Field(0.02, gt=0)
    """Muon's highest learning rate."""
    weight_decay: float = Field(0.01, ge=0)
    """Of the matrices of the blocks."""
    schedule: Literal["linear", "cosine"] = "linear"
    """How the rates fall to 0."""
    warmup: float = Field(0.02, ge=0, lt=1)
    """The share of the updates over which the rates first rise."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """Of training's arithmetic. auto takes bfloat16 where the hardware has it."""
    checkpoints: int = Field(24, ge=1, le=1000)
    """Log-spaced checkpoints. Step 0 and each tenth of the run are kept too."""

    def pace(self, step: int) -> float:
        """The share of the highest rates at which the update after `step` is made."""
        done = step / self.updates
        falling = (1 + cos(pi * done)) / 2 if self.schedule == "cosine" else 1 - done
        return min(1.0, (step + 1) / (self.warmup * self.updates + 1)) * falling

    def checkpoint_steps(self) -> list[int]:
        spaced = np.geomspace(self.updates, 1, self.checkpoints), np.linspace(0, self.updates, 11)
        return sorted({round(step) for step in np.concatenate(spaced).tolist()})
