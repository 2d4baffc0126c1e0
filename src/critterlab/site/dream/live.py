"""A dream as a page needs it. The engine's programs are kept apart: only the ghost uses them."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial

import numpy as np

from critterlab.kernel import FLOAT, Access, Lanes, Memory, Number, Program, real
from critterlab.models.dream.family import DreamFamily
from critterlab.site.live import Config, wasm
from critterlab.worlds.courses import Split
from critterlab.worlds.playing import RealGame
from critterlab.worlds.programs import Programs
from critterlab.worlds.scene import Scene
from critterlab.worlds.sight import Sight
from critterlab.worlds.watched import Watched, watched

_STARTS = 32


def live_dream(family: DreamFamily, network: Config) -> Config:
    """What `Dream.load` in web/src/dreaming.ts takes."""
    sight, count = family.sight, len(family.sight.fields)
    keys, first = sight.world.keys(), [field.bin for field in sight.fields.values()]

    def bot(two_frames: list[Lanes]) -> list[Lanes]:
        return sight.bot(two_frames[:count], two_frames[count:])

    return {
        "network": network,
        "programs": {
            "picture": _compiled("dream-picture", count, partial(_picture, sight)),
            "press": _compiled("dream-press", len(keys), sight.pressed),
            "collides": _compiled("dream-collides", count, lambda bins: [sight.collides(bins)]),
            "bot": _compiled("dream-bot", 2 * count, bot) if sight.has_bot else None,
        },
        "scene": Scene.of_shapes(sight.world.background, sight.picture(first)[1]).as_json(),
        "slots": [asdict(slot) for slot in family.tokeniser.slots],
        "middles": [field.middle(np.arange(field.bins)) for field in sight.fields.values()],
        "statuses": sight.statuses,
        "deaths": sight.deaths,
        "guard": family.recipe.guard,
        "starts": RealGame(sight, Split.SHOWCASE.courses(_STARTS)).frames,
        "keys": keys,
        "taps": sight.world.taps,
        "fps": sight.world.fps,
    }


def live_engine(sight: Sight) -> Config:
    """What `loadEngine` in web/src/engine.ts takes."""
    programs = Programs(watched(sight.world))
    return {
        "begin": wasm("engine-begin", programs.begin()),
        "act": wasm("engine-act", programs.act()),
        "bins": wasm("engine-bins", programs.readout(Watched.bins)),
        "columns": len(programs.layout),
        "fields": len(sight.fields),
        "actions": len(sight.actions),
        "levels": sight.action(np.arange(sight.levels)),
    }


def _picture(sight: Sight, bins: Sequence[Lanes]) -> list[Number]:
    view, shapes = sight.picture(bins)
    return [*view, *(number for shape in shapes for number in shape.numbers)]


def _compiled(name: str, inputs: int, make: Callable[[list[Lanes]], Sequence[Number]]) -> Config:
    def body(out: Memory, given: Memory) -> None:
        out.write(0, [real(number) for number in make(given.window(0, [FLOAT] * inputs))])

    return {**wasm(name, Program(body, (Access.UPDATE, Access.READ))), "inputs": inputs}
