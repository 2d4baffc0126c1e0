import numpy as np
import pytest
from box2d_walker import Box2DWalker

from critterlab.worlds.simulation import Simulation
from critterlab.worlds.walker import Walker


def both_engines(walker, outputs):
    """x, y and the angle of every part after the same outputs, in our physics and in Box2D."""
    simulation, twin = Simulation(walker), Box2DWalker(walker)
    episode, actions = simulation.begin(np.uint32([0])), np.zeros((1, 6), np.float32)
    step = simulation.controls(episode, actions)
    for actions[0] in outputs:
        step(1)
        twin.drive(actions[0])
        twin.step()
    assert episode[0, 1] == len(outputs)
    numbers = dict(zip(simulation.programs.layout.kinds, episode.view(np.float32)[0], strict=True))
    fields = ("position.x", "position.y", "angle")
    ours = [[numbers[f"state.poses.{part}.{field}"] for field in fields] for part in range(7)]
    return np.array(ours), twin.poses()


REST = np.array([0.65, 0.65, -0.65, -0.65, 0.73, 0.73])


def test_in_the_air_the_joints_move_as_in_box2d():
    body = Walker().body.table()
    for part in body["parts"].values():
        part["circles"] = {}
    body["parts"]["torso"]["circles"] = {"belly": {"at": [0.04, 0.47], "radius": 0.1}}
    kick = np.array([-0.5, 0, 0.5, 0, -0.5, 0.3])
    ours, theirs = both_engines(Walker(body=body, gravity=0), [kick] * 30)
    assert np.abs(theirs[:, 2]).max() > 0.3
    np.testing.assert_allclose(ours[:, :2], theirs[:, :2], atol=0.01)
    np.testing.assert_allclose(ours[:, 2], theirs[:, 2], atol=0.05)


@pytest.mark.parametrize(
    ("outputs", "moved", "metres", "tilt"),
    [
        pytest.param([REST] * 30, 0.0, 0.02, 0.05, id="standing"),
        pytest.param([REST] * 10 + [REST * 0.2] * 15, 0.1, 0.04, 0.1, id="a push"),
        pytest.param([REST] * 10 + [-REST] * 6, 0.25, 0.03, 0.05, id="a leap"),
    ],
)
def test_the_frog_moves_as_in_box2d(outputs, moved, metres, tilt):
    ours, theirs = both_engines(Walker(), outputs)
    assert np.hypot(*(theirs[0, :2] - (0.04, 0.48))) >= moved
    np.testing.assert_allclose(ours[:, :2], theirs[:, :2], atol=metres)
    np.testing.assert_allclose(ours[0, 2], theirs[0, 2], atol=tilt)
