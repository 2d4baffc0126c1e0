from dataclasses import dataclass
from math import cos, pi, sin, sqrt

import numpy as np
import pytest

from critterlab.kernel import Access, Layout, NativeKernel, Program, constant
from critterlab.physics import Disc, Hinge, Inertia, Mechanism, Motion, Pose, Vector
from critterlab.physics.terrain import Surface

DT, G = 1 / 60, 10.0


@dataclass
class Slope:
    angle: float = 0.0

    def under(self, _x):
        return Surface(Vector.of(sin(self.angle), cos(self.angle)), constant(0.0))


def pose(x, y, angle=0.0):
    return Pose(Vector.of(x, y), constant(angle))


def simulate(mechanism, poses, steps, ground=None, thrown=None):
    """Each of the state's numbers, by its path, after each step."""
    motion = Motion.at_rest(len(poses), len(mechanism.hinges), len(mechanism.discs))
    for velocity in motion.velocities if thrown else ():
        velocity.linear = Vector.of(*thrown)
    layout = Layout((poses, motion))

    def body(row):
        row.pack(layout, mechanism.step(*row.unpack(layout), ground or Slope(), DT))

    row = np.float32([[leaf.numpy() for leaf in layout.flatten((poses, motion))]])
    run = NativeKernel(Program(body, [Access.UPDATE]), width=1).bind(row)
    rows = np.concatenate([run(1) or row.copy() for _ in range(steps)])
    return dict(zip(layout.kinds, rows.T.astype(np.float64), strict=True))


def test_free_flight_is_a_parabola():
    path = simulate(Mechanism([Inertia(1, 1)], [], [], G, 0), [pose(0, 0)], 60, thrown=(2, 5))
    t = np.arange(1, 61) * DT
    np.testing.assert_allclose(path["0.0.position.x"], 2 * t, atol=1e-5)
    # Semi-implicit Euler falls half a step early.
    np.testing.assert_allclose(path["0.0.position.y"], 5 * t - G * t * (t + DT) / 2, atol=1e-4)


def test_a_pendulum_keeps_its_period_and_its_length():
    mass, moment, length, swing = 2.0, 0.1, 1.0, 0.1
    pin = Hinge(0, 1, Vector.of(0, 0), Vector.of(0, length), -9, 9, torque=0, speed=0)
    # The anchor is held up by a heavy body on the ground.
    feet = [Disc(0, Vector.of(x, -2), 0.1) for x in (-1, 1)]
    mechanism = Mechanism([Inertia(1e-4, 1e-4), Inertia(1 / mass, 1 / moment)], [pin], feet, G, 1)
    start = [pose(0, 2.1), pose(length * sin(swing), 2.1 - length * cos(swing), swing)]
    path = simulate(mechanism, start, 1200)
    crossings = np.flatnonzero(np.diff(np.sign(path["0.1.angle"])))
    period = 2 * pi * sqrt((moment + mass * length**2) / (mass * G * length))
    assert 2 * np.diff(crossings).mean() * DT == pytest.approx(period, rel=0.005)
    arm = np.hypot(path["0.1.position.x"], path["0.1.position.y"] - 2.1)
    np.testing.assert_allclose(arm, length, atol=1e-3)


@pytest.mark.parametrize("friction", [0.0, 0.2, 0.5])
def test_a_sled_slides_as_coulomb_says(friction):
    angle = 0.4  # it holds above a friction of 0.42
    runners = [Disc(0, Vector.of(x, 0), 0.1) for x in (-0.5, 0.5)]
    mechanism = Mechanism([Inertia(1, 10)], [], runners, G, friction)
    start = pose(0.1 * sin(angle), 0.1 * cos(angle), -angle)
    path = simulate(mechanism, [start], 60, Slope(angle))
    speed = np.hypot(path["1.velocities.0.linear.x"], path["1.velocities.0.linear.y"])[-1]
    assert speed == pytest.approx(max(0, G * (sin(angle) - friction * cos(angle))), abs=0.02)


def test_a_fast_ball_lands_on_the_ground_and_does_not_bounce():
    mechanism = Mechanism([Inertia(1, 10)], [], [Disc(0, Vector.of(0, 0), 0.1)], G, 1)
    height = simulate(mechanism, [pose(0, 1)], 30, thrown=(0, -20))["0.0.position.y"]
    np.testing.assert_allclose(height[3:], 0.1, atol=1e-4)


def test_a_motor_in_flight_changes_no_momentum_and_stops_at_its_limit():
    masses, moments = np.array([3.0, 1.0]), np.array([0.2, 0.05])
    hinge = Hinge(0, 1, Vector.of(0.3, 0), Vector.of(-0.3, 0), -1, 1, torque=5, speed=2)
    mechanism = Mechanism(list(map(Inertia, 1 / masses, 1 / moments)), [hinge], [], 0, 0)
    path = simulate(mechanism, [pose(0, 0), pose(0.6, 0)], 60)

    def both(field):
        return np.stack([path[field.format(body)] for body in (0, 1)], axis=1)

    x, y = both("0.{}.position.x"), both("0.{}.position.y")
    vx, vy = both("1.velocities.{}.linear.x"), both("1.velocities.{}.linear.y")
    spins = both("1.velocities.{}.angular") * moments
    np.testing.assert_allclose([vx @ masses, vy @ masses], 0, atol=1e-5)
    assert np.abs((x * vy - y * vx) @ masses + spins.sum(axis=1)).max() < 0.02 * np.abs(spins).max()
    assert np.diff(both("0.{}.angle")[-1])[0] == pytest.approx(1, abs=0.04)
