"""A dream as a subject. A row is a frame, and a change is followed over the frames after it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import one_hot

from critterlab.models.dream.dreaming import Dream
from critterlab.models.dream.family import DreamFamily
from critterlab.models.dream.transformer import Transformer
from critterlab.models.sites import Sites
from critterlab.probing.arcs import ARC, DreamTrial, Forks, with_fields
from critterlab.probing.interventions import controlled, others
from critterlab.probing.reading import Reading
from critterlab.probing.subject import Sample, Subject, Values, call
from critterlab.probing.verdicts import HOLD
from critterlab.settings import Table
from critterlab.worlds.courses import Courses, Split
from critterlab.worlds.playing import Episodes, real_episodes
from critterlab.worlds.recording import ground_truth
from critterlab.worlds.sight import Bins

_EPISODES = {Split.TRAINING: 128, Split.VALIDATION: 40, Split.HOLDOUT: 64}
_FRAMES = 96  # of each
_EPISODES_AT_ONCE = 16
_FORKS, _CANDIDATES = 128, 1024
_LEAD_IN = 20  # real frames before a fork
_SLIDER_STOPS, _SLIDER_MOMENTS = 13, 4


class DreamSubject(Subject):
    def __init__(self, family: DreamFamily) -> None:
        self.family, self.sight = family, family.sight
        self._forks = cache(self._forked)

    def sample(self, split: Split, offset: int = 0) -> Sample:
        courses = split.courses(_EPISODES[split], offset)
        episodes = self._played(courses, _FRAMES)
        truth = ground_truth(self.sight, episodes, courses, self.sight.world.blend.scattered)
        lived, frames = episodes.lived, episodes.frames[:, :-1]
        named = {name: each[:, :-1][lived] for name, each in truth.items()}
        busy = (episodes.levels[lived] != self._rest).sum(1)
        return Sample(
            torch.tensor(courses.repeat(episodes.steps), dtype=torch.long),
            with_fields(named, self.sight, frames[lived]),
            self._windows(frames, episodes.levels)[torch.tensor(lived)],
            torch.tensor(busy <= np.median(busy)),
            partial(_activations, episodes),
        )

    def trial(self, model: Transformer, split: Split, number: int = 0) -> DreamTrial:
        return DreamTrial(model, self._forks(split, number))

    def own_interventions(
        self, trial: DreamTrial, reading: Reading, sites: Mapping[str, str]
    ) -> list[Table]:
        """Steering again in every frame, to the value that the changed game then has."""
        rows = []
        for name, site in sites.items():
            asked = {name: others(trial.variables[name])}
            shifts = _held(trial, reading, site, asked)
            figures = controlled(partial(trial.outcome, site), shifts, [trial.answer(asked)])
            rows.append({"name": HOLD, "variable": name, "site": site, **figures})
        return rows

    def exhibit(self, reading: Reading, sites: Mapping[str, str]) -> Table:
        """A slider for the first variable that is steered, at a few showcase moments."""
        if not sites:
            return {}
        name = next(iter(sites))
        trial, shown = self.trial(reading.model, Split.SHOWCASE), slice(_SLIDER_MOMENTS)
        forks, values, stops = trial.forks, trial.variables[name], []
        usual = reading.reader.samples[Split.TRAINING].variables[name]
        low, high = np.quantile(usual.numpy(), [0.02, 0.9])
        for value in np.linspace(low, high, _SLIDER_STOPS).tolist():
            asked = {name: torch.full_like(values, value)}
            shifts = _held(trial, reading, sites[name], asked)[shown].double().round(decimals=4)
            real = forks.run(asked)[0][shown]
            stops.append({"value": value, "shifts": shifts.tolist(), "real": real.tolist()})
        moved = trial.answer(asked).abs().nansum((0, 1))
        return {
            "variable": name,
            "site": sites[name],
            "fork": forks.frame,
            "field": int(np.flatnonzero(forks.certain)[int(moved.argmax())]),
            "values": values[shown, 0].tolist(),
            "frames": forks.episodes.frames[shown].tolist(),
            "levels": forks.episodes.levels[shown].tolist(),
            "stops": stops,
            "calls": list(_calls(reading.model, forks, sites[name], shifts[0].float())),
        }

    @cached_property
    def _typical(self) -> Episodes:
        return self._played(Split.TRAINING.courses(_EPISODES[Split.TRAINING]), _FRAMES)

    @cached_property
    def _rest(self) -> Bins:
        """Each action's commonest level."""
        levels = self._typical.levels[self._typical.lived]
        return np.array([np.bincount(each).argmax() for each in levels.T], np.int16)

    def _forked(self, split: Split, number: int) -> Forks:
        """The games in which the player next does least, since an action can undo a change."""
        frame = int(np.clip(np.median(self._typical.steps) - ARC, 0, _LEAD_IN))
        courses = split.courses(_CANDIDATES, number * _CANDIDATES)
        episodes = self._played(courses, frame + ARC)
        busy = (episodes.levels[:, frame:] != self._rest).any(-1) | ~episodes.lived[:, frame:]
        calm_for = (~busy).cumprod(1).sum(1) - (episodes.steps <= frame)
        chosen = np.argsort(-calm_for, kind="stable")[:_FORKS]
        return Forks(self.sight, episodes[chosen], courses[chosen], frame)

    def _played(self, courses: Courses, frames: int) -> Episodes:
        horizon = min(frames, self.family.horizon)
        return real_episodes(self.sight, self.sight.world.blend, courses, horizon)

    def _windows(self, frames: Bins, levels: Bins) -> Tensor:
        """Every bin and action that attention can see, and how long ago each action was taken."""
        now, window = torch.arange(levels.shape[1]), min(self.family.recipe.context, _FRAMES)
        seen = torch.tensor(np.concatenate([frames, levels], -1), dtype=torch.float32)
        past = seen[:, (now[:, None] - torch.arange(window)).clamp(min=0)]
        taken = torch.where(torch.tensor(levels != self._rest), now[:, None], -1).cummax(1).values
        before = torch.cat([torch.full_like(taken[:, :1], -1), taken[:, :-1]], 1)
        ago = (now[:, None] - before - 1).clamp(max=window - 1) + window * (before < 0)
        return torch.cat([past.flatten(2), one_hot(ago, 2 * window).flatten(2)], -1)


def _activations(episodes: Episodes, model: Transformer, names: Sequence[str]) -> Iterator[Values]:
    for first in range(0, len(episodes), _EPISODES_AT_ONCE):
        some = episodes[first : first + _EPISODES_AT_ONCE]
        frames, levels = (torch.tensor(each).long() for each in (some.frames[:, :-1], some.levels))
        ages = torch.arange(levels.shape[1])[None]
        model.think(frames, levels, ages, None, sites := Sites(names))
        lived = torch.tensor(some.lived)
        yield {name: each[lived] for name, each in sites.recorded.items()}


def _calls(model: Transformer, forks: Forks, site: str, shifts: Tensor) -> Iterator[Table]:
    """The first game's real frames up to the fork, and then its dream, steered."""
    real = forks.episodes[:1]
    dream = Dream(model, forks.sight, real.frames[:, 0], forks.courses[:1])
    for age, levels in enumerate(real.levels.swapaxes(0, 1)):
        inputs = {"age": [age], "frame": dream.frames, "levels": levels, "noise": dream.noise()}
        if age < forks.frame:
            dream.step(levels, given=real.frames[:, age + 1])
            yield call(inputs, {})
            continue
        shift = shifts[age - forks.frame]
        dream.step(levels, Sites(edits={site: partial(torch.add, shift)}))
        steering = torch.stack([shift * (name == site) for name in model.site_names])
        odds = torch.cat([slot.softmax(-1) for slot in dream.logits], -1)
        yield call({**inputs, "steering": steering}, {"probabilities": odds})


def _held(trial: DreamTrial, reading: Reading, site: str, asked: Values) -> Tensor:
    """(dreams, steps, width): what steers a site in each frame after a variable is set."""
    _, changed = trial.forks.run(asked)
    intact = {name: each.flatten(0, 1) for name, each in trial.paths.items()}
    shifts = reading.steering(site, intact, {name: changed[name].flatten(0, 1) for name in asked})
    return shifts.view(len(trial.episodes), -1, shifts.shape[1])
