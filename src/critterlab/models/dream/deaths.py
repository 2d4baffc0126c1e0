"""Deaths, judged by the geometry of the frames in which they happen. It needs no model."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from critterlab.worlds.courses import Courses
from critterlab.worlds.playing import Episodes
from critterlab.worlds.sight import Bins, Mask, Sight

_CORNER = 0.51  # bins from the middle: a hair past the edge, which rounding blurs
_MOST_CORNERS = 256
_SHOWN, _FRAMES_SHOWN = 3, 4
_NEED_GEOMETRY = (
    "phantom_deaths", "phantom_death_rate", "collisions", "missed_collisions", "collision_recall",
    "recall_with_grazes",
)  # fmt: skip


def nearly_collides(sight: Sight, frames: Bins) -> Mask:
    """Somewhere in these bins, or with any one field moved by a whole bin."""
    steps = np.eye(frames.shape[-1])
    moves = np.concatenate([_within_a_bin(len(steps)), steps, -steps])
    return np.asarray(np.any([sight.collisions(frames + move) for move in moves], axis=0))


def surely_collides(sight: Sight, frames: Bins) -> Mask:
    """Wherever in these bins the truth lies. The rest of the collisions are grazes."""
    sure = sight.collisions(frames).copy()
    hits = frames[sure]
    moves = _within_a_bin(frames.shape[-1])
    sure[sure] = np.all([sight.collisions(hits + move) for move in moves], axis=0)
    return sure


def judge_deaths(sight: Sight, episodes: Episodes, courses: Courses) -> dict[str, Any]:
    died = np.isin(episodes.endings, sight.deaths)
    if not sight.has_geometry:
        return {"deaths": int(died.sum()), **dict.fromkeys(_NEED_GEOMETRY), "flagged": []}
    phantom = died & ~nearly_collides(sight, episodes.last_frames)
    hit, missed, moment = _calls(surely_collides(sight, episodes.frames[:, 1:]), episodes, died)
    touched, ignored, _ = _calls(sight.collisions(episodes.frames[:, 1:]), episodes, died)
    flags = {"phantom death": (phantom, episodes.steps), "missed collision": (missed, moment)}
    return {
        "deaths": int(died.sum()),
        "phantom_deaths": int(phantom.sum()),
        "phantom_death_rate": float(phantom.mean()),
        "collisions": int(hit.sum()),
        "missed_collisions": int(missed.sum()),
        "collision_recall": _recall(hit, missed),
        "recall_with_grazes": _recall(touched, ignored),
        "flagged": [
            {"kind": kind, "course": int(courses[i]), "frames": _lead_up(sight, episodes, i, at[i])}
            for kind, (flagged, at) in flags.items()
            for i in np.flatnonzero(flagged)[:_SHOWN]
        ],
    }


def _calls(hits: Mask, episodes: Episodes, died: Mask) -> tuple[Mask, Mask, NDArray[np.intp]]:
    """Which episodes collide, which of those live on for over a frame, and the frame of the hit."""
    hits = hits & episodes.lived
    moment = hits.argmax(axis=1) + 1
    # A hit on the very last frame had no next frame in which to be called.
    hit = hits.any(axis=1) & (died | (moment < episodes.steps))
    return hit, hit & ~(died & (episodes.steps <= moment + 1)), moment


def _recall(hit: Mask, missed: Mask) -> float | None:
    return float(1 - missed.sum() / hit.sum()) if hit.any() else None


def _within_a_bin(fields: int) -> NDArray[np.float64]:
    corners = np.array(list(product((-_CORNER, _CORNER), repeat=fields)))
    some = np.random.default_rng(0).permutation(corners)[:_MOST_CORNERS]
    return np.concatenate([np.zeros((1, fields)), some])


def _lead_up(sight: Sight, episodes: Episodes, which: int, last: int) -> list[dict[str, Any]]:
    ending = episodes.endings[which]
    return [
        {
            "frame": frame,
            **{name: float(v) for name, v in sight.values(episodes.frames[which, frame]).items()},
            "status": sight.statuses[ending if frame == episodes.steps[which] else 0],
        }
        for frame in range(max(0, last + 1 - _FRAMES_SHOWN), last + 1)
    ]
