"""What the real world's fields do from frame to frame, and where other episodes depart from it.

The habits are read from real episodes, so a world declares nothing for them.
"""

from typing import Any

import numpy as np

from critterlab.worlds.playing import Episodes
from critterlab.worlds.sight import Bins, Mask, Sight

_CLOCKWORK = 2  # a field that has no more successors to any bin than this keeps to them
_EVIDENCE = 20  # draws, before what always comes with one counts as its cue


class Habits:
    def __init__(self, sight: Sight, real: Episodes) -> None:
        self.sight = sight
        self.before, self.after = _transitions(real)

    def judge(self, episodes: Episodes) -> dict[str, Any]:
        before, after = _transitions(episodes)
        sizes = [field.bins for field in self.sight.fields.values()]
        sound = ((before >= 0) & (before < sizes) & (after >= 0) & (after < sizes)).all(axis=1)
        before, after = before[sound], after[sound]
        jumps, draws = {}, {}
        for index, (name, field) in enumerate(self.sight.fields.items()):
            if field.random:
                drawn = before[:, index] != after[:, index]
                jumps[name] = int((drawn & ~self._cued(index, after - before)).sum())
                draws[name] = self._compare_draws(index, after[drawn, index], field.bins)
            else:
                usual = self._usual_moves(index, field.bins)
                jumps[name] = int((~usual[before[:, index], after[:, index]]).sum())
        return {"malformed_frames": int((~sound).sum()), "jumps": jumps, "draws": draws}

    def _usual_moves(self, index: int, bins: int) -> Mask:
        """(from, to): the very moves of a field like clockwork, or else any no larger than seen."""
        before, after = self.before[:, index], self.after[:, index]
        seen = np.zeros((bins, bins), bool)
        seen[before, after] = True
        if seen.sum(axis=1).max() <= _CLOCKWORK:
            return seen
        moves = np.arange(bins) - np.arange(bins)[:, None]
        return np.asarray((moves >= (after - before).min()) & (moves <= (after - before).max()))

    def _cued(self, index: int, moves: Bins) -> Mask:
        """Whether the other fields make the one move that they make at every real draw."""
        at_draws = (self.after - self.before)[self.before[:, index] != self.after[:, index]]
        if len(at_draws) < _EVIDENCE:
            return np.ones(len(moves), bool)
        cues = (at_draws == at_draws[0]).all(axis=0)
        return np.asarray((moves == at_draws[0])[:, cues].all(axis=1))

    def _compare_draws(self, index: int, values: Bins, bins: int) -> dict[str, Any]:
        """`distance` is the largest gap between the two cumulative distributions."""
        real = self.after[self.before[:, index] != self.after[:, index], index]
        found, true = (np.bincount(v, minlength=bins) / max(1, len(v)) for v in (values, real))
        distance = np.abs(np.cumsum(found - true)).max()
        return {
            "count": len(values),
            "distance": float(distance) if len(values) and len(real) else None,
            "shares": found.round(5).tolist(),
        }


def _transitions(episodes: Episodes) -> tuple[Bins, Bins]:
    lived = episodes.lived
    return episodes.frames[:, :-1][lived], episodes.frames[:, 1:][lived]
