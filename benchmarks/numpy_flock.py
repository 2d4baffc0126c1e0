"""The flock in plain vectorised NumPy: the peer in benchmarks, and the second opinion in tests."""

import numpy as np

from critterlab.worlds.flock import Flock


def pushes(flock: Flock, positions: np.ndarray, velocities: np.ndarray) -> np.ndarray:
    """From two arrays of (clips, birds, 2), each rule's push: (clips, birds, rules, 2)."""
    gaps = positions[:, None] - positions[:, :, None]
    gaps -= flock.size * np.round(gaps / flock.size)
    distances = np.sqrt(np.einsum("cijk,cijk->cij", gaps, gaps))
    others = ~np.eye(positions.shape[1], dtype=bool)

    def weights(radius, counted):
        each = np.clip((radius - distances) / (flock.fade * radius), 0, 1) * counted
        total = each.sum(axis=-1, keepdims=True)
        return each / np.maximum(total, 1), np.minimum(total, 1)

    near, _ = weights(flock.separation_radius, distances > 0)
    near /= np.maximum(distances, 1e-12) * np.maximum(distances, 1)
    along, company = weights(flock.alignment_radius, others)
    around, _ = weights(flock.cohesion_radius, others)
    away, towards = ((each[:, :, None] @ gaps)[:, :, 0] for each in (-near, around))
    uncapped = np.stack(
        [
            flock.separation * flock.separation_strength * away,
            flock.alignment
            * flock.alignment_strength
            * (along @ velocities - company * velocities),
            flock.cohesion * flock.cohesion_strength * towards / flock.cohesion_radius,
        ],
        axis=2,
    )
    return uncapped * (flock.cap / np.maximum(_lengths(uncapped), flock.cap))


def record(flock: Flock, start: np.ndarray, ticks: int) -> np.ndarray:
    """From (clips, birds, 4), frames as `Sky.record` gives them, in the start's own precision."""
    positions, velocities = start[..., :2].copy(), start[..., 2:4].copy()
    frames = np.empty((ticks + 1, *start.shape[:2], 10), start.dtype)
    for frame in frames:
        felt = pushes(flock, positions, velocities)
        np.concatenate([positions, velocities, felt.reshape(*start.shape[:2], 6)], -1, out=frame)
        velocities += flock.tick * felt.sum(axis=2)
        speeds = _lengths(velocities)
        velocities *= np.clip(speeds, flock.min_speed, flock.max_speed) / speeds
        positions = (positions + flock.tick * velocities) % flock.size
    return frames.swapaxes(0, 1)


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(vectors[..., :1] ** 2 + vectors[..., 1:] ** 2)
