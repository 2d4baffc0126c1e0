"""The shipped worlds, by the name that an experiment's `[world]` table gives."""

from pkgutil import resolve_name

from critterlab.errors import CritterlabError, suggestion
from critterlab.worlds.world import AnyWorld

WORLDS = {
    "arcade": "critterlab.worlds.arcade:Arcade",
    "flappy": "critterlab.worlds.flappy:Flappy",
    "flock": "critterlab.worlds.flock:Flock",
    "walker": "critterlab.worlds.walker:Walker",
}


def world_class(name: str) -> type[AnyWorld]:
    if name not in WORLDS:
        raise CritterlabError(f"There is no world '{name}'. {suggestion(name, WORLDS)}")
    found: type[AnyWorld] = resolve_name(WORLDS[name])
    return found
