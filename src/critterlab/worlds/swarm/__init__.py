"""Worlds of many birds that steer by one another, and in which no brain acts."""

from critterlab.worlds.swarm.world import Bird, Swarm

__all__ = ["Bird", "Swarm"]
