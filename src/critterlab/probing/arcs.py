"""A dream and the real game from the same moments, each run on after a variable is changed."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import torch
from torch import Tensor

from critterlab.models.dream.dreaming import FREE, Dream
from critterlab.models.dream.transformer import Transformer
from critterlab.models.sites import Sites
from critterlab.probing.subject import Trial, Values
from critterlab.worlds import readouts
from critterlab.worlds.courses import Courses
from critterlab.worlds.playing import Episodes, RealGame
from critterlab.worlds.sight import Bins, Sight

ARC = 10  # frames
_ENDING, _STATE = 0, 2  # columns of an episode's words: its ending, and where its state begins


class Forks:
    """Real games, stopped at one frame. From there, they take their recorded actions."""

    def __init__(self, sight: Sight, episodes: Episodes, courses: Courses, frame: int) -> None:
        self.sight, self.episodes, self.courses, self.frame = sight, episodes, courses, frame
        self.levels = episodes.levels[:, frame : frame + ARC].swapaxes(0, 1)
        self.certain = np.array([not field.random for field in sight.fields.values()])
        self._game = RealGame(sight, courses, sight.world.blend.scattered)
        for levels in episodes.levels[:, :frame].swapaxes(0, 1):
            self._game.step(levels)
        self._words = self._game.episodes.copy()
        self.variables = self._variables()
        # A variable can be set if it is one of the state's own numbers, and not worked out.
        state = self._words.view(np.float32)[:, _STATE:]
        same = {name: (state == it.numpy()).all(0) for name, it in self.variables.items()}
        self.columns = {
            name: _STATE + int(same[name].argmax())
            for name, values in self.variables.items()
            if same[name].any() and values.min() < values.max() and self.certain.any()
        }

    def run(self, values: Values) -> tuple[Tensor, Values]:
        """The bins that follow, NaN after an ending, and the variables before each of them.

        Both are (games, steps, numbers).
        """
        game, frames, variables = self._game, [], []
        game.episodes[:] = self._words
        for name, column in values.items():
            game.episodes.view(np.float32)[:, self.columns[name]] = column[:, 0].numpy()
        for levels in self.levels:
            variables.append(self._variables())
            alive = game.episodes[:, _ENDING] == 0
            game.step(levels)
            frames.append(np.where(alive[:, None], game.frames, np.nan))
        paths = {name: torch.stack([each[name] for each in variables], 1) for name in variables[0]}
        return torch.tensor(np.stack(frames, 1)), paths

    def _variables(self) -> dict[str, Tensor]:
        game = self._game
        named = game.simulation.read(readouts.variables, game.episodes)
        return with_fields(named, self.sight, game.frames)


class DreamTrial(Trial):
    """The dream is shown the real frames up to the fork. After it, only those of chance."""

    def __init__(self, model: Transformer, forks: Forks) -> None:
        hidden = [name for name in forks.columns if name not in forks.sight.fields]
        self.forks, self.variables = forks, forks.variables
        self.settable = hidden or list(forks.columns)  # what it is shown, it can just look up again
        self.episodes, real = torch.tensor(forks.courses, dtype=torch.long), forks.episodes
        self._dream = Dream(model, forks.sight, real.frames[:, 0], forks.courses)
        for step in range(forks.frame):
            self._dream.step(real.levels[:, step], given=real.frames[:, step + 1])
        self._dream.branched().step(forks.levels[0], sites := Sites(model.site_names))
        self.activations = {name: each[:, 0] for name, each in sites.recorded.items()}
        self._real, self.paths = forks.run({})
        self._intact = self.dreamed({})

    def outcome(self, site: str, shift: Tensor) -> Tensor:
        """A shift of (rows, steps, width) is added in so many frames, and not only the first."""
        return (self.dreamed({site: shift}) - self._intact)[..., self.forks.certain]

    def answer(self, values: Values) -> Tensor:
        return (self.forks.run(values)[0] - self._real)[..., self.forks.certain]

    def dreamed(self, shifts: Values) -> Tensor:
        """(dreams, steps, fields) of bins."""
        dream, forks, frames = self._dream.branched(), self.forks, []
        by_step = {site: it.view(len(it), -1, 1, it.shape[-1]) for site, it in shifts.items()}
        for step, levels in enumerate(forks.levels):
            edits = {
                site: partial(torch.add, each[:, step])
                for site, each in by_step.items()
                if step < each.shape[1]
            }
            real = forks.episodes.frames[:, forks.frame + step + 1]
            dream.step(levels, Sites(edits=edits), np.where(forks.certain, FREE, real))
            frames.append(dream.frames)
        return torch.tensor(np.stack(frames, 1), dtype=torch.float64)


def with_fields(
    variables: Mapping[str, np.ndarray], sight: Sight, frames: Bins
) -> dict[str, Tensor]:
    """The world's variables, and then any visible field that is not among them, as columns."""
    fields = {name: each for name, each in sight.values(frames).items() if name not in variables}
    return {name: torch.tensor(each)[:, None] for name, each in {**variables, **fields}.items()}
