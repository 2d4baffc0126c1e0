"""Between an environment's spaces and a brain, which takes and gives numbers of about -1 to 1."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from critterlab.errors import CritterlabError
from critterlab.worlds.brain import MAX_NEURONS

MAX_SENSES = 1024
_CHOICES = spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary


def require_drivable(id: str, observations: spaces.Space[Any], actions: spaces.Space[Any]) -> None:
    kinds = "a flat Box or a Discrete"
    for role, space, fits, most, also in (
        ("observation", observations, _is_flat(observations), MAX_SENSES, ", or a Tuple of them"),
        ("action", actions, _is_one_part(actions), MAX_NEURONS, ""),
    ):
        shown = f"gym:{id}: its {role} space is {' '.join(str(space).split())[:200]}"
        if not fits:
            raise CritterlabError(f"{shown}, but must be {kinds}{also}.")
        if (size := spaces.flatdim(space)) > most:
            raise CritterlabError(f"{shown}: {size:,} numbers, but the limit is {most:,}.")


def measured(space: spaces.Space[Any]) -> NDArray[np.bool_]:
    """Which of a flattened observation's numbers are quantities, and not one-hot flags."""
    if parts := _parts(space):
        return np.concatenate([measured(part) for part in parts])
    return np.full(spaces.flatdim(space), isinstance(space, spaces.Box))


def actions_of(space: spaces.Space[Any], outputs: NDArray[np.float32]) -> list[Any]:
    """An action for each row: the largest output's choice, or the outputs spread over the box."""
    if isinstance(space, spaces.Discrete):
        chosen: list[int] = (outputs.argmax(axis=1) + int(space.start)).tolist()
        return chosen
    assert isinstance(space, spaces.Box)
    bounded = space.bounded_below & space.bounded_above
    low, high = np.where(bounded, space.low, -1.0), np.where(bounded, space.high, 1.0)
    values = low + (outputs + 1) / 2 * (high - low)
    values = values.round() if np.issubdtype(space.dtype, np.integer) else values
    return list(values.clip(space.low, space.high).astype(space.dtype))


def _is_one_part(space: spaces.Space[Any]) -> bool:
    is_flat_box = isinstance(space, spaces.Box) and len(space.shape) == 1
    return is_flat_box or isinstance(space, spaces.Discrete)


def _is_flat(space: spaces.Space[Any]) -> bool:
    if parts := _parts(space):
        return all(map(_is_flat, parts))
    return _is_one_part(space) or isinstance(space, _CHOICES)


def _parts(space: spaces.Space[Any]) -> list[spaces.Space[Any]]:
    if not isinstance(space, spaces.Tuple | spaces.Dict):
        return []
    return list(space.spaces.values() if isinstance(space.spaces, Mapping) else space.spaces)
