"""A brain's episode in a Gymnasium environment, as numbers or as the environment's own pictures."""

import io
import os
from math import ceil
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from gymnasium import Env
from gymnasium.error import DependencyNotInstalled
from PIL import Image

from critterlab.errors import CritterlabError
from critterlab.worlds.brain import Brain
from critterlab.worlds.gym.arena import GymArena
from critterlab.worlds.simulation import Floats

_MOST_FRAMES = 250
_LARGEST = (600, 400)  # px
_FPS_IF_UNSAID = 30
# No screen, no sound, and no greeting on stdout, which may be one JSON object.
_HEADLESS = {
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
}


class Film(NamedTuple):
    course: int
    fps: float  # of its pictures, which in a long episode skip steps
    pictures: list[Image.Image]
    steps: list[int]
    rewards: list[float]  # so far

    def gif(self) -> bytes:
        file, (first, *rest) = io.BytesIO(), self.pictures
        pause = max(20, 1000 / self.fps)  # ms: browsers slow down anything quicker
        first.save(file, "GIF", save_all=True, append_images=rest, duration=pause, loop=0)
        return file.getvalue()


def columns(arena: GymArena) -> list[str]:
    """The names of `record`'s columns."""
    observations = (f"observation_{place}" for place in range(arena.sizes[0]))
    return [*observations, *(f"output_{place}" for place in range(arena.sizes[-1])), "reward"]


def record(arena: GymArena, brain: Brain, course: int) -> Floats:
    """A row at the start and after each step."""
    rows: list[Floats] = []
    arena.watch(brain, course, lambda _game, *numbers: rows.append(np.hstack(numbers)))
    return np.array(rows, np.float32)


def film(arena: GymArena, brain: Brain, course: int) -> Film:
    if "rgb_array" not in arena.metadata.get("render_modes", ()):
        raise CritterlabError(f"gym:{arena.environment.id} draws no rgb_array pictures.")
    rewards = record(arena, brain, course)[:, -1]
    stride, last = ceil(len(rewards) / _MOST_FRAMES), len(rewards) - 1
    steps, passing = sorted({*range(0, last, stride), last}), iter(range(len(rewards)))
    pictures: list[Image.Image] = []

    def shoot(game: Env[Any, Any], *_: Any) -> None:
        if next(passing, None) in steps:
            pictures.append(Image.fromarray(np.asarray(game.render(), np.uint8)))
            pictures[-1].thumbnail(_LARGEST)

    try:
        with patch.dict(os.environ, _HEADLESS):
            arena.watch(brain, course, shoot, render_mode="rgb_array")
    except DependencyNotInstalled:
        raise CritterlabError(
            "Gymnasium's pictures need pygame. Install critterlab[gym]."
        ) from None
    fps = (arena.metadata.get("render_fps") or _FPS_IF_UNSAID) / stride
    return Film(course, fps, pictures, steps, rewards[steps].tolist())
