"""A bird that feels its way through pipes with a fan of rays."""

from critterlab.worlds.flappy.world import Flappy

__all__ = ["Flappy"]
