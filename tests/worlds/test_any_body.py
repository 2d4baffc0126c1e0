"""Whatever body a file describes, and whatever its brain, an episode ends in a verdict."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from critterlab.worlds.arena import KernelArena
from critterlab.worlds.brain import weight_count
from critterlab.worlds.courses import Split
from critterlab.worlds.walker import Walker

points = st.tuples(st.floats(-10, 10), st.floats(-10, 10))
amounts = st.floats(0.01, 100) | st.floats(1e-9, 1e9)
ranges = st.tuples(st.floats(-6, 0), st.floats(0.002, 6)).map(lambda r: (r[0], r[0] + r[1]))
circles = st.fixed_dictionaries(
    {"at": points, "radius": st.floats(0, 10, exclude_min=True), "fall": st.booleans()}
)


@st.composite
def bodies(draw):
    parts, joints = {}, {}
    for index in range(draw(st.integers(2, 4))):
        part = {"mass": draw(amounts), "inertia": draw(amounts), "centre": draw(points)}
        part["circles"] = draw(st.dictionaries(st.sampled_from("ab"), circles, min_size=index == 1))
        if index:
            parent = draw(st.sampled_from(list(parts)))
            part["paired"] = parts[parent].get("paired") or draw(st.booleans())
            joints[f"joint{index}"] = {
                "parent": parent,
                "child": f"part{index}",
                "at": draw(points),
                "range": draw(ranges),
                "torque": draw(amounts),
            }
        parts[f"part{index}"] = part | {"feels": draw(st.booleans())}
    return {"parts": parts, "joints": joints}


@settings(max_examples=15)
@given(bodies())
def test_a_score_is_finite_or_its_episode_is_counted_as_broken(body):
    arena = KernelArena(Walker(body=body, steps=60), (3,))
    scales = np.float32([0, 1e-30, 0.3, 10, 1e37, np.inf, np.nan])[:, None]
    brains = scales * np.random.default_rng(0).normal(size=weight_count(arena.sizes)).astype("f4")
    measures = arena.run(brains, Split.TRAINING.courses(3))
    sound = measures["broken"] == 0
    assert not sound[-2:].any()
    assert np.isnan(measures["score"][~sound]).all()
    assert not measures["completed"][~sound].any()
    for name, values in measures.items():
        assert np.isfinite(values[sound]).all(), name
