"""A walker's body built in Box2D: the peer that our physics is timed and tested against."""

import numpy as np
from Box2D import b2ChainShape, b2MassData, b2World

from critterlab.kernel import Seed, from_array, whole
from critterlab.physics import Terrain
from critterlab.physics.solver import POSITION_ITERATIONS, VELOCITY_ITERATIONS
from critterlab.worlds import readouts
from critterlab.worlds.brain import Brain
from critterlab.worlds.courses import Courses
from critterlab.worlds.simulation import Simulation
from critterlab.worlds.walker import Walker
from critterlab.worlds.walker.world import DROP, DT

SKIN = 0.01  # m: Box2D's chains are this thick, so our circles are this much smaller in it
KNOTS = 80  # 160 m of ground


class Box2DWalker:
    def __init__(self, walker: Walker, course: int = 0, lift: float = 0.0) -> None:
        self.walker, skeleton = walker, walker.skeleton
        self.world = b2World(gravity=(0, -walker.gravity))
        indices = from_array(np.arange(-5, KNOTS, dtype=np.float32))
        knots = Terrain(Seed(whole(course)), walker.roughness).knot(indices)
        points = list(zip(knots.x.numpy().tolist(), knots.y.numpy().tolist(), strict=True))
        # Plain `vertices` would close the chain, and its last edge would be a second floor.
        ground = b2ChainShape(vertices_chain=points)
        self.world.CreateStaticBody().CreateFixture(shape=ground, friction=walker.friction)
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
        for joint, output in zip(self.joints, outputs[: len(self.joints)], strict=True):
            lower, upper = joint.limits
            target = lower + (upper - lower) * (float(output) + 1) / 2
            joint.motorSpeed = min(max(self.walker.motor_gain * (target - joint.angle), -top), top)

    def step(self) -> None:
        self.world.Step(DT, VELOCITY_ITERATIONS, POSITION_ITERATIONS)

    def poses(self) -> np.ndarray:
        """x, y and the angle of each part."""
        return np.array([[*body.position, body.angle] for body in self.bodies])

    def velocities(self) -> np.ndarray:
        """The rates of `poses`."""
        return np.array([[*body.linearVelocity, body.angularVelocity] for body in self.bodies])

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


def replay(walker: Walker, brain: Brain, courses: Courses) -> dict[str, np.ndarray]:
    """Each course's `distance`, and whether it `fell`, with Box2D moving the body.

    Senses, brain and clock are our own programs, run on Box2D's poses and velocities. An episode
    ends at a fall, and the stall rule is off.
    """
    simulation = Simulation(walker.model_copy(update={"stall_seconds": 0}))
    twins = [Box2DWalker(walker, int(course)) for course in courses]
    episodes = simulation.begin(courses)
    columns = _columns(list(simulation.programs.layout.kinds), len(walker.skeleton.bones))
    keep_time = simulation.pilot(episodes, brain.sizes, brain.weights[None])
    fell = np.zeros(len(courses), bool)
    for _ in range(walker.steps):
        outputs = simulation.activations(episodes, brain)[:, -brain.sizes[-1] :]
        episodes[:, 0] = 0  # only Box2D's bodies can end an episode
        keep_time(1)
        for row, twin in enumerate(twins):
            if not fell[row]:
                twin.drive(outputs[row])
                twin.step()
            episodes.view(np.float32)[row, columns] = np.r_[twin.poses(), twin.velocities()]
        fell |= simulation.read(_ended, episodes)["fell"] > 0
    return {"distance": simulation.read(readouts.measures, episodes)["distance"], "fell": fell}


def _columns(paths: list[str], bodies: int) -> np.ndarray:
    """Where an episode keeps each number of `poses`, and then of `velocities`."""
    poses = [f"poses.{{}}.{end}" for end in ("position.x", "position.y", "angle")]
    rates = [f"motion.velocities.{{}}.{end}" for end in ("linear.x", "linear.y", "angular")]
    return np.array([
        [paths.index(f"state.{path.format(body)}") for path in triple]
        for triple in (poses, rates)
        for body in range(bodies)
    ])  # fmt: skip


def _ended(walker: Walker, state):
    return walker.ended(state)
