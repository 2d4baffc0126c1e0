"""How good a flock model is: one tick ahead, and flying by itself beside the simulator."""

from math import isfinite, nan
from typing import Any

import numpy as np
import torch

from critterlab.models.flock.moments import Moments
from critterlab.models.flock.transformer import FlockTransformer
from critterlab.worlds.courses import Courses
from critterlab.worlds.swarm.sky import POSITION, Floats, Pilot, Sky

DRIFT_TICKS, FLIGHT_TICKS, CROWD = 40, 400, 50
EARLY, CALM = 0.2, 0.5  # early ticks are before this share of a clip, and calm ones after that
_PAIRS_AT_ONCE = 2**14  # so that a call's tensors stay in the cache


def pilot(model: FlockTransformer, deaf: torch.Tensor | None = None) -> Pilot:
    """The model as a function of arrays: (..., birds, 4) -> (..., birds, 2)."""
    device = next(model.parameters()).device

    @torch.inference_mode()
    def guess(birds: Floats) -> Floats:
        flocks = torch.tensor(birds, device=device).flatten(0, -3)
        parts = torch.split(flocks, max(1, _PAIRS_AT_ONCE // flocks.shape[1] ** 2))
        guesses = torch.cat([model(part, deaf) for part in parts])
        return guesses.cpu().numpy().reshape(*birds.shape[:-1], 2)

    return guess


def r_squared(guesses: Floats, truth: Floats) -> float:
    """1 is perfect, and 0 is no better than the mean. NaN if there is nothing to explain."""
    wanted = truth.reshape(-1, 2).astype(np.float64)
    spread = wanted.var(axis=0).sum() if len(wanted) else 0
    error = np.square(guesses.reshape(-1, 2) - wanted).sum()
    return float(1 - error / len(wanted) / spread) if spread else nan


def next_move(guesses: Floats, moments: Moments) -> dict[str, float]:
    """R² over moments that are spread evenly through each clip."""
    count = guesses.shape[1]
    spans = {"r2": np.s_[:], "early_r2": _early(count), "calm_r2": np.s_[round(CALM * count) :]}
    return {
        key: r_squared(guesses[:, span], moments.changes[:, span]) for key, span in spans.items()
    }


def left_out(changes: Floats, pushes: Floats, rules: tuple[str, ...]) -> dict[str, float]:
    """The R² that a least-squares mix of the pushes loses without each rule, on early ticks."""
    early = _early(changes.shape[1])
    wanted, columns = changes[:, early], pushes[:, early].swapaxes(-1, -2).reshape(-1, len(rules))

    def fit(some: Floats) -> float:
        return r_squared(some @ np.linalg.lstsq(some, wanted.ravel())[0], wanted)

    whole = fit(columns)
    return {rule: whole - fit(np.delete(columns, place, 1)) for place, rule in enumerate(rules)}


def drift(sky: Sky, fly: Pilot, courses: Courses) -> float:
    """How far a bird is from its twin in the simulator, on average, after `DRIFT_TICKS`."""
    start, size = sky.begin(courses), sky.world.size
    apart = (sky.fly(start, DRIFT_TICKS, fly) - sky.fly(start, DRIFT_TICKS))[..., POSITION]
    return float(np.linalg.norm(apart - size * np.round(apart / size), axis=-1).mean())


def free_flight(sky: Sky, fly: Pilot, courses: Courses, birds: int) -> dict[str, Any]:
    """The mean formation after `FLIGHT_TICKS`, of the model and the simulator from like starts."""
    start = sky.begin(courses, birds)

    def formation(by: Pilot | None) -> dict[str, float]:
        figures = sky.formation(sky.fly(start, FLIGHT_TICKS, by))._asdict()
        return {name: float(values.mean()) for name, values in figures.items()}

    return {"birds": birds, "model": formation(fly), "simulator": formation(None)}


def shown(figure: float | None, places: int) -> str:
    """A model that flies off to infinity leaves NaN, which a stored result holds as None."""
    return "undefined" if figure is None or not isfinite(figure) else f"{figure:.{places}f}"


def _early(count: int) -> slice:
    return slice(max(1, round(EARLY * count)))
