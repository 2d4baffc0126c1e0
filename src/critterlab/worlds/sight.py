"""A dreamable world as a dream knows it: bins, action levels and endings, with no engine."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from critterlab.errors import CritterlabError, suggestion
from critterlab.kernel import Lanes, Number, clip, constant, floor, from_array, real
from critterlab.worlds.dreamable import AnyDreamable, Frame, Visible
from critterlab.worlds.programs import Programs
from critterlab.worlds.shapes import SCENERY, Circle, Label, Line, Shape, View

MAX_FIELDS = 16
MAX_LEVELS = 64
ALIVE = "alive"
_FAST = 8  # bins a frame that a brain senses as a change of 1

Bins = NDArray[np.int16]  # (..., fields), or (..., actions) of levels
Mask = NDArray[np.bool_]


class Sight:
    """Its lane functions take one bin for each field, and serve NumPy, native code and the page."""

    def __init__(self, world: AnyDreamable) -> None:
        programs = Programs(world)
        self.world, self.actions, self.levels = world, world.actions(), world.action_levels
        self.fields: dict[str, Visible] = programs.example(lambda it, state: it.visible(state))
        self.statuses = (ALIVE, *programs.example(lambda it, state: it.ended(state)))
        self.deaths = [
            code for code, name in enumerate(self.statuses) if code and name not in world.successes
        ]
        self._first_state = programs.example(lambda _, state: state)
        if not (1 <= len(self.fields) <= MAX_FIELDS and 2 <= self.levels <= MAX_LEVELS):
            raise CritterlabError(
                f"The world has {len(self.fields)} visible fields and {self.levels} action levels, "
                f"but a dream needs 1 to {MAX_FIELDS} and 2 to {MAX_LEVELS}."
            )
        if clash := [name for name in self.fields if name in ("status", *self.actions)]:
            raise CritterlabError(f"The visible field '{clash[0]}' needs a name of its own.")

    @cached_property
    def has_bot(self) -> bool:
        return self.world.bot(self._any_frame, self._any_frame) is not None

    @cached_property
    def has_geometry(self) -> bool:
        return bool(self.deaths) and self.world.collides(self._any_frame) is not None

    def frame(self, bins: Sequence[Lanes]) -> Frame:
        fields = zip(self.fields.items(), bins, strict=True)
        return {name: field.middle(bin) for (name, field), bin in fields}

    def level(self, action: Number) -> Lanes:
        """The nearest level to an action."""
        return floor((clip(real(action), -1.0, 1.0) + 1.0) * ((self.levels - 1) / 2) + 0.5)

    def action(self, level: Any) -> Any:
        return level * (2 / (self.levels - 1)) - 1.0

    def senses(self, now: Sequence[Lanes], before: Sequence[Lanes]) -> dict[str, Lanes]:
        """Two frames, as the later one and its change."""
        senses = {}
        for (name, field), bin, earlier in zip(self.fields.items(), now, before, strict=True):
            senses[name] = field.scaled(bin)
            senses[f"{name}_change"] = clip((bin - earlier) / _FAST, -1.0, 1.0)
        return senses

    def bot(self, now: Sequence[Lanes], before: Sequence[Lanes]) -> list[Lanes]:
        """The level of each action."""
        chosen = self.world.bot(self.frame(now), self.frame(before)) or {}
        if missing := [name for name in self.actions if name not in chosen]:
            raise CritterlabError(
                f"The world's bot leaves out '{missing[0]}'. {suggestion(missing[0], chosen)}"
            )
        return [self.level(chosen[name]) for name in self.actions]

    def pressed(self, held: Sequence[Lanes]) -> list[Lanes]:
        """The level of each action, when a person holds those of the world's keys that are 1."""
        controls = {name: each > 0 for name, each in zip(self.world.keys(), held, strict=True)}
        actions = self.world.steer(self._first_state, controls)
        return [self.level(actions[name]) for name in self.actions]

    def collides(self, bins: Sequence[Lanes]) -> Lanes:
        hit = self.world.collides(self.frame(bins))
        return constant(False if hit is None else hit)

    def picture(self, bins: Sequence[Lanes]) -> tuple[View, list[Shape]]:
        if (shapes := self.world.draw_visible(self.frame(bins))) is not None:
            return self.world.view(self._first_state), shapes
        gauges: list[Shape] = []
        for row, ((name, field), bin) in enumerate(zip(self.fields.items(), bins, strict=True)):
            gauges += [
                Label((-1.6, row), name, size=0.2, layer=SCENERY),
                Line((-1, row), (1, row), width=0.04, stroke="#8a9499", layer=SCENERY),
                Circle((field.scaled(bin), row), 0.14, "#0072b2"),
            ]
        return View(-2.3, -0.5, 1.3, len(self.fields) - 0.5), gauges

    def collisions(self, bins: NDArray[Any]) -> Mask:
        """`collides` for an array of frames, whose bins may be fractions."""
        return np.broadcast_to(self.collides(as_lanes(bins)).numpy(), bins.shape[:-1])

    def values(self, bins: Bins) -> dict[str, NDArray[np.float32]]:
        return {name: lanes.numpy() for name, lanes in self.frame(as_lanes(bins)).items()}

    @property
    def _any_frame(self) -> Frame:
        return self.frame([field.bin for field in self.fields.values()])


def as_lanes(bins: NDArray[Any]) -> list[Lanes]:
    return [from_array(field) for field in np.moveaxis(bins.astype(np.float32), -1, 0)]
