"""A dream as an arena, so that brains can evolve in it. Only its first frames are real."""

import numpy as np
from numpy.typing import NDArray

from critterlab.errors import CritterlabError
from critterlab.kernel import FLOAT, Access, Memory, NativeKernel, Program
from critterlab.models.devices import torch_threads
from critterlab.models.dream.audit import parts
from critterlab.models.dream.dreaming import Dream
from critterlab.models.dream.family import DreamFamily
from critterlab.models.dream.recipe import MAX_HORIZON
from critterlab.models.dream.transformer import Transformer
from critterlab.worlds.arena import scored
from critterlab.worlds.brain import Sizes, Weights, think
from critterlab.worlds.courses import Courses
from critterlab.worlds.playing import Indices, RealGame, play
from critterlab.worlds.sight import Bins
from critterlab.worlds.world import BROKEN, LASTED, Measures


class DreamArena:
    """Its measures are `steps`, the endings, and each visible field of the last frame."""

    def __init__(
        self, family: DreamFamily, model: Transformer, hidden: Sizes, temperature: float
    ) -> None:
        if (steps := family.world.steps) > MAX_HORIZON:
            raise CritterlabError(
                f"steps is {steps:,}, but inside a dream must be at most {MAX_HORIZON:,}."
            )
        self.family, self.model, self.temperature = family, model, temperature
        self.sight = family.sight
        self.sizes = (2 * len(self.sight.fields), *hidden, len(self.sight.actions))
        headline = family.world.headline
        known = ("steps", *self.sight.fields)
        self.headline = headline if headline[0] in known else ("steps", "frames")
        self._decide = NativeKernel(Program(self._decision, (Access.UPDATE, *[Access.READ] * 2)))

    def run(self, brains: Weights, courses: Courses) -> Measures:
        brain, course = np.indices((len(brains), len(courses))).reshape(2, -1)
        with torch_threads(self.family.threads):
            blocks = [self._play(brains[brain[p]], courses[course[p]]) for p in parts(len(brain))]
        status, steps, *last = np.concatenate(blocks, axis=1).reshape(-1, len(brains), len(courses))
        measures = {"steps": steps, **dict(zip(self.sight.fields, last, strict=True))}
        for code, name in enumerate((LASTED, *self.sight.statuses[1:])):
            measures[name] = (status == code).astype(np.float64)
        measures[BROKEN] = np.ones_like(steps) * ~np.isfinite(brains).all(axis=1, keepdims=True)
        try:
            return scored(self.family.world, measures)
        except KeyError as error:
            raise CritterlabError(
                f"The world's score needs {error}, but a dream knows only: {', '.join(measures)}. "
                "Make it a visible field."
            ) from None

    def _play(self, brains: Weights, courses: Courses) -> NDArray[np.float64]:
        """(status, steps and each field; lanes)"""

        def player(_step: int, lanes: Indices, frames: Bins, before: Bins) -> Bins:
            levels = np.empty((len(lanes), self.sizes[-1]), np.float32)
            self._decide(levels, np.hstack([frames, before], dtype=np.float32), brains[lanes])
            return np.nan_to_num(levels).astype(np.int16)

        first, guard = RealGame(self.sight, courses).frames, self.family.recipe.guard
        dream = Dream(self.model, self.sight, first, courses, self.temperature, guard=guard)
        episodes = play(dream, player, self.family.world.steps)
        last = self.sight.values(episodes.last_frames).values()
        return np.array([episodes.endings, episodes.steps, *last], np.float64)

    def _decision(self, levels: Memory, frames: Memory, weights: Memory) -> None:
        count = len(self.sight.fields)
        bins = frames.window(0, [FLOAT] * 2 * count)
        senses = self.sight.senses(bins[:count], bins[count:])
        outputs = think(self.sizes, weights, list(senses.values()))[-1]
        levels.write(0, [self.sight.level(output) for output in outputs])
