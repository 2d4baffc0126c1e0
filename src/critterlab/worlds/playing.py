"""Episodes of visible frames. The real game and a dream are played by the very same loop."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from critterlab.errors import CritterlabError
from critterlab.kernel import Seed, from_array
from critterlab.worlds.courses import Courses
from critterlab.worlds.dreamable import Blend
from critterlab.worlds.sight import Bins, Mask, Sight, as_lanes
from critterlab.worlds.simulation import Floats, Simulation
from critterlab.worlds.watched import Watched, watched

Indices = NDArray[np.intp]
Player = Callable[[int, Indices, Bins, Bins], Bins]
"""(the step, which episodes, their frames, the frames before) -> the level of each action"""

_STILL_WORTH_STEPPING = 0.8  # the share of a game's lanes that must be alive
_PLAYERS, _SLIPS, _PICKS, DREAMING = range(2**32 - 5, 2**32 - 1)  # streams of a course


class Game(Protocol):
    frames: Bins

    def step(self, levels: Bins) -> NDArray[np.integer]:
        """Move `frames` on, and give each one's index into `Sight.statuses`."""

    def keep(self, lanes: Mask) -> None:
        """Drop the other lanes."""


@dataclass(frozen=True)
class Episodes:
    """Action t leads from frame t to frame t + 1. What lies past an episode's end means nothing."""

    frames: Bins  # (episodes, horizon + 1, fields)
    levels: Bins  # (episodes, horizon, actions)
    steps: Indices
    endings: Indices  # the status of the last frame

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, chosen: Any) -> "Episodes":
        return Episodes(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @property
    def lived(self) -> Mask:
        """(episodes, horizon): the steps that were taken."""
        return np.arange(self.levels.shape[1]) < self.steps[:, None]

    @property
    def last_frames(self) -> Bins:
        return self.frames[np.arange(len(self)), self.steps]

    @staticmethod
    def joined(parts: list["Episodes"]) -> "Episodes":
        names = [field.name for field in fields(Episodes)]
        return Episodes(
            *(np.concatenate([getattr(each, name) for each in parts]) for name in names)
        )


def play(game: Game, player: Player, horizon: int) -> Episodes:
    count = len(game.frames)
    frames = np.repeat(game.frames[:, None], horizon + 1, axis=1)
    levels: Bins | None = None
    steps, endings = np.full(count, horizon), np.zeros(count, np.intp)
    lanes = np.arange(count)
    for step in range(horizon):
        chosen = player(step, lanes, game.frames, frames[lanes, max(step - 1, 0)])
        if levels is None:
            levels = np.zeros((count, horizon, chosen.shape[1]), np.int16)
        statuses = game.step(chosen)
        frames[lanes, step + 1], levels[lanes, step] = game.frames, chosen
        ending = (statuses > 0) & (endings[lanes] == 0)
        steps[lanes[ending]], endings[lanes[ending]] = step + 1, statuses[ending]
        if not (alive := endings[lanes] == 0).any():
            break
        if alive.mean() < _STILL_WORTH_STEPPING:
            lanes = lanes[alive]
            game.keep(alive)
    assert levels is not None
    return Episodes(frames, levels, steps, endings)


class RealGame:
    def __init__(self, sight: Sight, courses: Courses, scattered: float = 0.0) -> None:
        self.sight, self.simulation = sight, Simulation(watched(sight.world, scattered))
        codes = {name: code for code, name in enumerate(sight.statuses)}
        self._statuses = np.array([codes.get(name, 0) for name in self.simulation.programs.endings])
        self._hold(self.simulation.begin(courses))

    def step(self, levels: Bins) -> NDArray[np.integer]:
        self._actions[:] = self.sight.action(levels)
        self._advance(1)
        self._look()
        return self._statuses[self.episodes[:, 0]]

    def keep(self, lanes: Mask) -> None:
        self._hold(self.episodes[lanes])

    def _hold(self, episodes: NDArray[np.uint32]) -> None:
        self.episodes = episodes
        self._actions = np.zeros((len(episodes), len(self.sight.actions)), np.float32)
        self._advance = self.simulation.controls(episodes, self._actions)
        self._bins = self.simulation.reader(Watched.bins, episodes)
        self._look()

    def _look(self) -> None:
        if (lost := np.isnan(bins := self._bins()).any(axis=0)).any():
            name = list(self.sight.fields)[lost.argmax()]
            raise CritterlabError(f"The world's visible field '{name}' is not a number.")
        self.frames: Bins = bins.astype(np.int16)


def chance(courses: Courses, stream: int, *shape: int, skip: int = 0) -> Floats:
    """(courses, *shape) numbers from 0 to 1, which depend on no other course of the batch."""
    places = from_array(np.arange(skip, skip + np.prod(shape)).astype(np.uint32))
    numbers = Seed(from_array(courses[:, None])).at(stream).at(places).uniform().numpy()
    return numbers.reshape(len(courses), *shape)


def blended(sight: Sight, blend: Blend, courses: Courses, horizon: int) -> Player:
    """Each course's own player: the bot, the bot with slips, or a random one."""
    kind, eagerness = chance(courses, _PLAYERS, 2).T[..., None, None]
    slips, picks = (chance(courses, each, horizon, len(sight.actions)) for each in (_SLIPS, _PICKS))
    is_bot = (kind < blend.bot + blend.noisy) & sight.has_bot
    slipped = (kind < blend.noisy) & (slips < blend.slips)
    detours = (slipped * (1 + picks * (sight.levels - 1))).astype(np.int16)
    low, high = blend.presses
    presses = picks < low + eagerness * (high - low)
    at_random = (presses if sight.levels == 2 else picks * sight.levels).astype(np.int16)

    def player(step: int, lanes: Indices, frames: Bins, before: Bins) -> Bins:
        levels: Bins = at_random[lanes, step]
        if sight.has_bot:
            wanted = [each.numpy() for each in sight.bot(as_lanes(frames), as_lanes(before))]
            made = np.stack(np.broadcast_arrays(*wanted), axis=-1) + detours[lanes, step]
            levels = np.where(is_bot[lanes, 0], made.astype(np.int16) % sight.levels, levels)
        return levels

    return player


def real_episodes(sight: Sight, blend: Blend, courses: Courses, horizon: int) -> Episodes:
    game = RealGame(sight, courses, blend.scattered)
    return play(game, blended(sight, blend, courses, horizon), horizon)
