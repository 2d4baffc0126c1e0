"""A person against the champion."""

from critterlab.site.live import brain_file, live_world
from critterlab.site.page import Figure, Page, Widget
from critterlab.worlds.brain import Brain
from critterlab.worlds.simulation import Simulation
from critterlab.worlds.world import AnyControlled


def play_figure(world: AnyControlled, champion: Brain | None) -> Figure:
    sizes = Simulation(world).brain_sizes(champion.sizes[1:-1] if champion else ())
    if champion:
        champion.require_fit(sizes[0], sizes[-1], "The champion")
    config = {
        "world": live_world(world, sizes, playable=True),
        "brain": champion and brain_file(champion),
        "keys": world.keys(),
    }
    rival = " The blue ghost is the champion, on the same course." if champion else ""
    caption = f"Hold a button or its key. Touching the picture holds the first one.{rival}"
    return Figure("play", "Your turn", "live", Widget("play", config), caption)


def play_page(name: str, world: AnyControlled, champion: Brain | None) -> Page:
    lede = " ".join((type(world).__doc__ or "").split())
    return Page(name, f"Play {name}", lede, [play_figure(world, champion)])
