"""Flocks as a page needs them. Nothing here needs a run, or torch."""

from functools import cache
from itertools import cycle

from critterlab.site.live import Config, settings, wasm
from critterlab.site.page import Widget
from critterlab.worlds import murmuration
from critterlab.worlds.programs import Programs
from critterlab.worlds.scene import Scene
from critterlab.worlds.swarm import Swarm
from critterlab.worlds.swarm.programs import SwarmPrograms

_RULE_COLOURS = ("#d55e00", "#0072b2", "#009e73", "#e69f00", "#56b4e9")  # Okabe and Ito's


def live_sky(world: Swarm) -> Config:
    """What `Sky.load` in web/src/flock/sky.ts takes."""
    programs = SwarmPrograms(world)
    makers = (
        programs.begin, programs.feel, programs.advance,
        programs.steer, programs.measure, programs.picture,
    )  # fmt: skip
    return {
        "programs": {make.__name__: wasm(f"flock-{make.__name__}", make()) for make in makers},
        "settings": settings(world),
        "rules": [
            {"name": name, "colour": colour}
            for name, colour in zip(world.rules, cycle(_RULE_COLOURS))
        ],
        "scene": Scene.of(Programs(world)).as_json(),
        "birds": world.birds,
        "size": world.size,
        "tick": world.tick,
        "fps": world.fps,
    }


@cache
def large_flock() -> Widget:
    """12,000 starlings at dusk, with a falcon. It fills its width; CSS may set --dusk-height."""
    makers = murmuration.begin, murmuration.advance, murmuration.hunt
    frame = {"middle": murmuration.MIDDLE, "width": murmuration.WIDTH, "height": murmuration.HEIGHT}
    config = {
        "programs": [wasm(f"murmuration-{make.__name__}", make()) for make in makers],
        "birds": murmuration.BIRDS,
        "columns": len(murmuration.STARLING),
        "neighbours": murmuration.NEIGHBOURS,
        "fps": murmuration.FPS,
        "frame": frame,
        "scene": murmuration.opening(),
    }
    return Widget("murmuration", config)
