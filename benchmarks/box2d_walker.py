"""A walker's body built in Box2D: the peer that our physics is timed and tested against."""

import numpy as np
from Box2D import b2MassData, b2World

from critterlab.kernel import Seed, from_array, whole
from critterlab.physics import Terrain
from critterlab.physics.solver import POSITION_ITERATIONS, VELOCITY_ITERATIONS
from critterlab.worlds.walker import Walker
from critterlab.worlds.walker.world import DROP, DT

SKIN = 0.01  # m: Box2D's chains are this thick, so our circles are this much smaller in it


class Box2DWalker:
    def __init__(self, walker: Walker, course: int = 0, lift: float = 0.0) -> None:
        self.walker, skeleton = walker, walker.skeleton
        self.world = b2World(gravity=(0, -walker.gravity), doSleep=False)
        indices = from_array(np.arange(-5, 60, dtype=np.float32))
        knots = Terrain(Seed(whole(course)), walker.roughness).knot(indices)
        points = list(zip(knots.x.numpy().tolist(), knots.y.numpy().tolist(), strict=True))
        self.world.CreateStaticBody().CreateChainFixture(vertices=points, friction=walker.friction)
        raised = np.array([0, DROP - skeleton.lowest + lift])
        self.bodies = [self._body(bone.part, raised) for bone in skeleton.bones]
        self.joints = [
            self.world.CreateRevoluteJoint(
                bodyA=self.bodies[link.parent],
                bodyB=self.bodies[link.child],
                anchor=tuple(link.joint.at + raised),
                lowerAngle=link.joint.range[0],
                upperAngle=link.joint.range[1],
                enableLimit=True,
                maxMotorTorque=link.joint.torque,
                enableMotor=True,
            )
            for link in skeleton.links
        ]

    def drive(self, outputs) -> None:
        """Set each motor as the walker would for these outputs of a brain."""
        top = self.walker.motor_speed
        for joint, output in zip(self.joints, outputs, strict=True):
            lower, upper = joint.limits
            target = lower + (upper - lower) * (float(output) + 1) / 2
            joint.motorSpeed = min(max(self.walker.motor_gain * (target - joint.angle), -top), top)

    def step(self) -> None:
        self.world.Step(DT, VELOCITY_ITERATIONS, POSITION_ITERATIONS)

    def poses(self) -> np.ndarray:
        """x, y and the angle of each part."""
        return np.array([[*body.position, body.angle] for body in self.bodies])

    def _body(self, part, raised):
        body = self.world.CreateDynamicBody(position=tuple(part.centre + raised))
        for circle in part.circles.values():
            body.CreateCircleFixture(
                pos=tuple(np.subtract(circle.at, part.centre)),
                radius=circle.radius - SKIN,
                friction=self.walker.friction,
                groupIndex=-1,
            )
        body.massData = b2MassData(mass=part.mass, I=part.inertia, center=(0, 0))
        return body
