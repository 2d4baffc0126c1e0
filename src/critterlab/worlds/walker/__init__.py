"""A jointed body on rough ground. The frog is one body file."""

from critterlab.worlds.walker.body import Body
from critterlab.worlds.walker.world import Walker

__all__ = ["Body", "Walker"]
