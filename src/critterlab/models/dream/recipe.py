"""The settings of a dream."""

from typing import Literal, Self

from pydantic import Field, model_validator

from critterlab.models.recipe import Recipe

MAX_BATCH_FRAMES = 65_536
MAX_HORIZON = 5000
MAX_AUDIT_FRAMES = 10_000_000


class DreamRecipe(Recipe):
    updates: int = Field(6000, ge=1, le=10_000_000)
    """Steps of the optimiser."""
    batch: int = Field(1024, ge=16, le=MAX_BATCH_FRAMES)
    """Frames in one update, from whole episodes laid end to end."""
    rate: float = Field(0.005, gt=0)
    """AdamW's highest learning rate."""
    muon_rate: float = Field(0.01, gt=0)
    """Muon's highest learning rate."""
    weight_decay: float = Field(0.1, ge=0)
    """Of the matrices of the blocks."""
    width: int = Field(64, ge=8, le=1024)
    """Numbers that stand for one frame."""
    layers: int = Field(2, ge=1, le=24)
    """Blocks of attention and MLP."""
    heads: int = Field(8, ge=1, le=32)
    """Of attention, in each block. They share out the width."""
    context: int = Field(32, ge=2, le=512)
    """Frames that each block looks back over, which is the size of the cache."""
    embedding: Literal["fourier", "plain"] = "fourier"
    """fourier knows that near bins are alike. plain learns each token by itself."""
    horizon: int = Field(500, ge=2, le=MAX_HORIZON)
    """The most frames of an episode that are learned from or audited."""
    cutoff: float = Field(0.005, ge=0, lt=1)
    """Sampling skips a token that is less likely than this share of the likeliest."""
    guard: bool = False
    """Remedy: the world's geometry calls each death, and the model does not."""
    death_weight: float = Field(1.0, gt=0, le=1000)
    """Remedy: a death counts this many times in the loss."""
    death_data: float = Field(0.0, ge=0, le=0.5)
    """Remedy: this share of each batch is extra frames that lead up to a death."""
    dagger_rounds: int = Field(0, ge=0, le=100)
    """Remedy: so many times, the model's own dreams join the data, with deaths set by geometry."""
    holdout_episodes: int = Field(2000, ge=1, le=100_000)
    """The episodes of the audit. They choose nothing."""

    @model_validator(mode="after")
    def _share_out_the_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"has a width of {self.width}, which {self.heads} heads cannot share.")
        return self
