"""The `[learn]` table of a swarm."""

from typing import Literal, Self

from pydantic import Field, model_validator

from critterlab.models.recipe import Recipe


class FlockRecipe(Recipe):
    updates: int = Field(10_000, ge=1, le=10_000_000)
    """Steps of the optimiser."""
    batch: int = Field(32, ge=1, le=4096)
    """Moments of a flock in one update."""
    rate: float = Field(0.01, gt=0)
    """AdamW's highest learning rate."""
    precision: Literal["auto", "float32", "bfloat16"] = "float32"
    """Of training's arithmetic. A calm flock's pushes nearly cancel, which bfloat16 blurs."""

    width: int = Field(48, ge=4, le=1024)
    """The numbers in one bird's hidden state."""
    rounds: int = Field(2, ge=1, le=16)
    """Rounds of listening: blocks of attention."""
    heads: int = Field(4, ge=1, le=64)
    """Of each round."""
    feed_forward: Literal["swiglu", "gelu"] = "swiglu"
    """What follows each round: SwiGLU at twice the width, or GELU at four times."""
    positions: Literal["bumps", "mlp", "absolute"] = "bumps"
    """Attention reads each gap through radial bumps or an MLP, or tokens hold their positions."""
    speed_features: bool = True
    """Whether a token also spells out its heading, and how near it is to a speed limit."""

    clips: int = Field(1000, ge=1, le=100_000)
    """Training clips."""
    skip: float = Field(0.0, ge=0, lt=1)
    """The share of each training clip that is left out from its start. 0.5 leaves calm flight."""
    early_bias: float = Field(1.25, ge=1, le=10)
    """Above 1, early ticks are drawn more often: a tick is the clip's length x uniform ** this."""
    turns: bool = True
    """Whether each moment is turned by a multiple of 90 degrees, and mirrored half the time."""
    gusts: float = Field(0.125, ge=0, le=1)
    """The share of moments whose speeds are first jolted, to show the model how birds recover."""
    loss: Literal["huber", "squared"] = "huber"
    """huber lets the small moves of calm flight count beside the large early ones."""
    flights: int = Field(32, ge=1, le=1000)
    """The starts from which `evaluate` lets the model fly freely."""

    @model_validator(mode="after")
    def _heads_share_the_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"has width {self.width}, which {self.heads} heads cannot share.")
        return self
