"""The audit of a dream. Every check is also made of the real game, where it should find nothing."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from critterlab.models.dream.deaths import judge_deaths
from critterlab.models.dream.dreaming import FREE, Dream
from critterlab.models.dream.habits import Habits
from critterlab.models.dream.tokens import STATUS, rows
from critterlab.models.dream.transformer import Transformer
from critterlab.runs.files import Arrays
from critterlab.worlds.courses import Courses, Split
from critterlab.worlds.dreamable import Blend
from critterlab.worlds.playing import Episodes, RealGame, blended, play, real_episodes
from critterlab.worlds.sight import Bins, Sight

DRIFT_FRAME = 200
DREAMS_AT_ONCE = 500
_ROWS_AT_ONCE = 4096
_REFERENCE_EPISODES, _REFERENCE_FRAMES = 4000, 2_000_000
_CURVE_POINTS = 20


def audit(
    model: Transformer, sight: Sight, courses: Courses, horizon: int, *, guard: bool
) -> dict[str, Any]:
    """Half of the episodes are the bot's and half the noisy bot's. Dreams get one real frame."""
    players = sight.world.blend.model_copy(update={"bot": 0.5, "noisy": 0.5, "scattered": 0.0})
    reference = Split.VALIDATION.courses(min(_REFERENCE_EPISODES, _REFERENCE_FRAMES // horizon))
    habits = Habits(sight, real_episodes(sight, sight.world.blend, reference, horizon))
    real = real_episodes(sight, players, courses, horizon)
    table = rows(real)
    dreams = dreamed_episodes(model, sight, players, courses, horizon, guard=guard)

    def findings(episodes: Episodes) -> dict[str, Any]:
        return {
            "frames": int(episodes.steps.sum()),
            **judge_deaths(sight, episodes, courses),
            **habits.judge(episodes),
        }

    def dream_along(part: slice, steps: int) -> Bins:
        dream = Dream(model, sight, real.frames[part, 0], courses[part])
        return _dreamed_along(dream, real[part], steps)

    again = play(
        RealGame(sight, courses), lambda step, lanes, *_: real.levels[lanes, step], horizon
    )
    return {
        "episodes": len(courses),
        "guard": guard,
        **findings(dreams),
        "accuracy": accuracy(sight, table, predictions(model, table)),
        **_drift(sight, real, dream_along),
        "control": {
            **findings(real),
            "accuracy": accuracy(sight, table, rows(again)["targets"]),
            **_drift(sight, real, lambda part, steps: again.frames[part, 1 : steps + 1]),
        },
    }


def dreamed_episodes(
    model: Transformer, sight: Sight, blend: Blend, courses: Courses, horizon: int, *, guard: bool
) -> Episodes:
    def some(courses: Courses) -> Episodes:
        first = RealGame(sight, courses, blend.scattered).frames
        dream = Dream(model, sight, first, courses, guard=guard)
        return play(dream, blended(sight, blend, courses, horizon), horizon)

    return Episodes.joined([some(courses[part]) for part in parts(len(courses))])


@torch.no_grad()
def predictions(model: Transformer, table: Arrays) -> NDArray[np.int64]:
    """The likeliest value of each slot, one frame ahead of real rows."""
    chunks = logits_of(model, table)
    return np.concatenate([torch.stack([s.argmax(-1) for s in each], -1).cpu() for each in chunks])


def logits_of(model: Transformer, table: Arrays) -> Iterator[list[Tensor]]:
    """Each slot's logits, for some whole episodes at a time."""
    starts = np.flatnonzero(table["ages"] == 0)
    cuts = [*starts[np.unique(starts // _ROWS_AT_ONCE, return_index=True)[1]], len(table["ages"])]
    device = next(model.parameters()).device
    for start, stop in pairwise(cuts):
        names = ("frames", "levels", "following", "ages")
        inputs = [torch.as_tensor(table[name][None, start:stop], device=device) for name in names]
        yield [slot[0] for slot in model(*inputs)]


def accuracy(sight: Sight, table: Arrays, predicted: NDArray[np.int64]) -> dict[str, float | None]:
    """The share that is exact. No one can foresee a new draw of a random field, so none counts."""
    exact, shares = predicted == table["targets"], {}
    kept = table["frames"] == table["following"]
    for index, (name, field) in enumerate(sight.fields.items()):
        counted = exact[kept[:, index], index] if field.random else exact[:, index]
        shares[name] = float(counted.mean()) if len(counted) else None
    return {**shares, STATUS: float(exact[:, -1].mean())}


def parts(count: int) -> list[slice]:
    return [slice(start, start + DREAMS_AT_ONCE) for start in range(0, count, DREAMS_AT_ONCE)]


def _dreamed_along(dream: Dream, real: Episodes, steps: int) -> Bins:
    """The frames after the first, under the real actions and the real world's chance."""
    random = [field.random for field in dream.sight.fields.values()]
    frames = []
    for step in range(steps):
        dream.step(real.levels[:, step], given=np.where(random, real.frames[:, step + 1], FREE))
        frames.append(dream.frames)
    return np.stack(frames, axis=1)


def _drift(sight: Sight, real: Episodes, along: Callable[[slice, int], Bins]) -> dict[str, Any]:
    """The mean distance from the real frames, in each field's units, while those last."""
    steps = min(DRIFT_FRAME, int(np.quantile(real.steps, 0.9)))
    frames = np.concatenate([along(part, steps) for part in parts(len(real))])
    lived = real.lived[:, :steps, None]
    means = (np.abs(frames - real.frames[:, 1 : steps + 1]) * lived).sum(axis=0) / lived.sum(axis=0)
    shown = np.unique(np.linspace(1, steps, _CURVE_POINTS).round().astype(int))
    curves = {
        name: (means[shown - 1, index] * field.width).tolist()
        for index, (name, field) in enumerate(sight.fields.items())
        if not field.random
    }
    return {
        "drift": {name: curve[-1] for name, curve in curves.items()},
        "drift_frame": steps,
        "drift_episodes": int(lived[:, -1].sum()),
        "drift_curve": {"frames": shown.tolist(), "fields": curves},
    }
