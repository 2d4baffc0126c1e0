"""Rigid bodies in the plane, on lane values."""

from critterlab.physics.bodies import Inertia, Pose, Velocity
from critterlab.physics.contact import Disc
from critterlab.physics.hinge import Hinge
from critterlab.physics.plane import Rotation, Vector
from critterlab.physics.solver import Mechanism, Motion
from critterlab.physics.terrain import Patch, Terrain

__all__ = [
    "Disc", "Hinge", "Inertia", "Mechanism", "Motion", "Patch", "Pose", "Rotation", "Terrain",
    "Vector", "Velocity",
]  # fmt: skip
