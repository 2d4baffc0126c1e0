from math import pi, sqrt

import numpy as np
import pytest
from Box2D import b2CircleShape, b2PolygonShape, b2RayCastInput, b2RayCastOutput, b2Transform

from critterlab import Box, Circle, Line, Polygon, cast_ray
from critterlab.kernel import from_array


@pytest.mark.parametrize(
    ("angle", "shapes", "distance"),
    [
        (0, [Circle((5, 0), 1)], 4),
        (0, [Circle((0, 0), 2)], 2),
        (pi, [Circle((5, 0), 1)], 9),
        (0, [Circle((5, 0), 1, opacity=0)], 9),
        (0, [Circle((5, 0), 1), Box((2, -1), (3, 1))], 2),
        (pi / 4, [Line((3, -9), (3, 9))], 3 * sqrt(2)),
        (0, [Line((1, 1), (5, 1))], 9),
        (0, [Line((2, 1), (4, 0), (2, -1))], 4),
        (0, [Polygon((2, 1), (4, 0), (2, -1))], 2),
    ],
)
def test_a_ray_stops_at_the_nearest_outline(angle, shapes, distance):
    assert cast_ray((0, 0), angle, shapes, 9).numpy() == pytest.approx(distance, abs=1e-5)


def test_rays_agree_with_box2d():
    corners, origin, unmoved = [(2, 0), (4, 1), (1, 3)], np.array([-1.0, 0.5]), b2Transform()
    unmoved.SetIdentity()
    theirs = [b2PolygonShape(vertices=corners), b2CircleShape(pos=(-2, -3), radius=2)]
    angles, expected = np.linspace(0, 2 * pi, 200, dtype=np.float32), []
    for angle in angles.tolist():
        end = origin + 8 * np.array([np.cos(angle), np.sin(angle)])
        ray, hit = b2RayCastInput(p1=origin, p2=end, maxFraction=1), b2RayCastOutput()
        fractions = [hit.fraction for shape in theirs if shape.RayCast(hit, ray, unmoved, 0)]
        expected.append(8 * min(fractions, default=1))
    ours = cast_ray((-1, 0.5), from_array(angles), [Polygon(*corners), Circle((-2, -3), 2)], 8)
    assert min(expected) < 3
    np.testing.assert_allclose(ours.numpy(), expected, atol=1e-3)
