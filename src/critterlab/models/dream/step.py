"""One frame of one dream as an ONNX graph, with the slots and the sampling inside it."""

from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from critterlab.models.dream.dreaming import Dream, next_frame
from critterlab.models.dream.transformer import Cache, Transformer
from critterlab.models.sites import Sites
from critterlab.worlds.courses import Split
from critterlab.worlds.playing import RealGame, blended
from critterlab.worlds.sight import Sight

OUTPUTS = ("dreamed", "death", "probabilities", "activations", "next_cache")


class Step(nn.Module):
    """Every input and output is float32. They are listed in docs/dream.md."""

    def __init__(self, model: Transformer, deaths: list[int]) -> None:
        super().__init__()
        self.model = model
        self.deadly = [float(code in deaths) for code in range(model.tokeniser.status.size)]

    def blank_inputs(self) -> dict[str, Tensor]:
        model, tokeniser = self.model, self.model.tokeniser
        return {
            "frame": torch.zeros(len(tokeniser.fields)),
            "levels": torch.zeros(len(tokeniser.actions)),
            "age": torch.zeros(1),
            "cache": _flat(model.empty_cache(1)),
            "noise": torch.zeros(len(tokeniser.dreamed)),
            "temperature": torch.zeros(1),
            "steering": torch.zeros(len(model.site_names), model.recipe.width),
        }

    def forward(
        self,
        frame: Tensor,
        levels: Tensor,
        age: Tensor,
        cache: Tensor,
        noise: Tensor,
        temperature: Tensor,
        steering: Tensor,
    ) -> tuple[Tensor, ...]:
        names = self.model.site_names
        pushes = {name: partial(torch.add, steering[row]) for row, name in enumerate(names)}
        sites, empty = Sites(names, pushes), self.model.empty_cache(1)
        parts = torch.split(cache, [each.numel() for each in empty])
        kept = [part.reshape(like.shape).clone() for part, like in zip(parts, empty, strict=True)]
        values, logits = next_frame(
            self.model,
            frame.long()[None],
            levels.long()[None],
            age.long(),
            kept,
            noise[None],
            temperature,
            sites,
        )
        return (
            values[0].float(),
            logits[-1].softmax(-1) @ torch.tensor(self.deadly),
            _probabilities(logits),
            torch.stack([sites.recorded[name][0, 0] for name in names]),
            _flat(kept),
        )


def step_as_onnx(model: Transformer, deaths: list[int]) -> bytes:
    from critterlab.models.exporting import to_onnx

    step = Step(model, deaths)
    return to_onnx(step, step.blank_inputs(), OUTPUTS)


def recorded_dream(model: Transformer, sight: Sight, steps: int) -> NDArray[np.float32]:
    """The bot in torch's dream of course 0, and again after each death, for others to match.

    Each row is a step's age, frame, levels and noise, then `dreamed` and `probabilities`.
    """
    course = Split.SHOWCASE.courses(1)
    rows: list[NDArray[np.floating]] = []
    blend = sight.world.blend.model_copy(update={"bot": 1.0, "noisy": 0.0})
    player, lane = blended(sight, blend, course, steps), np.zeros(1, np.intp)
    while len(rows) < steps:
        before = RealGame(sight, course).frames
        dream, status = Dream(model, sight, before, course), np.zeros(1, np.int16)
        while not status and len(rows) < steps:
            levels, before = player(len(rows), lane, dream.frames, before), dream.frames
            inputs = [[dream.age], before[0], levels[0], dream.noise()[0]]
            status = dream.step(levels).astype(np.int16)
            believed = _probabilities(dream.logits).numpy()
            rows.append(np.concatenate([*inputs, dream.frames[0], status, believed]))
    return np.array(rows, np.float32)


def _flat(cache: Cache) -> Tensor:
    return torch.cat([each.flatten() for each in cache])


def _probabilities(logits: list[Tensor]) -> Tensor:
    """Of each token of the dreamed slots, in the first dream."""
    return torch.cat([slot[0].softmax(-1) for slot in logits])
