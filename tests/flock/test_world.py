"""The flock's simulator, against the write-up's own figures and a second implementation."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import numpy_flock
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree
from wasm_target import WasmKernel

from critterlab.kernel import NativeKernel, NumpyKernel
from critterlab.worlds import murmuration
from critterlab.worlds.courses import Split
from critterlab.worlds.flock import Flock
from critterlab.worlds.swarm import sky as sky_module
from critterlab.worlds.swarm.sky import POSITION, PUSHES, STATE, VELOCITY, Sky

CASES = json.loads((Path(__file__).parents[1] / "data/flock_ticks.json").read_text())["cases"]
PINNED = 2219038759  # a change here changes the clips of every stored run
TARGETS = {
    "numpy": (NumpyKernel, 1),
    "8 wide, 3 threads": (partial(NativeKernel, width=8), 3),
    "this machine": (NativeKernel, 1),
    "wasmtime": (WasmKernel, 1),
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_it_gives_the_figures_of_the_write_ups_simulator(case):
    sky = Sky(Flock())
    start = sky.place(np.hstack([case["positions"], case["velocities"]])[None])
    pushes = np.hstack([case["first_tick_pushes"][rule] for rule in Flock.rules])
    np.testing.assert_allclose(start[0, :, PUSHES], pushes, atol=1e-5)
    end = sky.fly(start, case["ticks"])[0]
    np.testing.assert_allclose(end[:, POSITION], case["final_positions"], atol=1e-3)
    np.testing.assert_allclose(end[:, VELOCITY], case["final_velocities"], atol=1e-3)


@given(
    birds=st.integers(1, 70),
    course=st.integers(0, 2**32 - 1),
    switches=st.fixed_dictionaries(dict.fromkeys(Flock.rules, st.booleans())),
    strengths=st.fixed_dictionaries({f"{rule}_strength": st.floats(0, 3) for rule in Flock.rules}),
)
def test_any_flock_flies_as_plain_numpy_says(birds, course, switches, strengths):
    sky = Sky(Flock(birds=birds, **switches, **strengths))
    start = sky.begin(np.uint32([course]))
    expected = numpy_flock.record(sky.world, start.astype(np.float64), 3)
    np.testing.assert_allclose(sky.record(start, 3)[..., 2:], expected[..., 2:], atol=1e-4)


def test_one_compile_serves_every_number_of_birds_and_every_switch():
    def fly(flock):
        sky = Sky(flock)
        sky.fly(sky.begin(np.uint32([0])), 1)
        return len(sky_module._kernels)

    assert fly(Flock()) == fly(Flock(birds=333, alignment=False, cohesion_strength=1))


@pytest.mark.parametrize("target", TARGETS)
def test_the_pinned_hash_holds_on_every_target(target):
    sky = Sky(Flock(birds=7), *TARGETS[target])
    flocks = sky.fly(sky.begin(Split.TRAINING.courses(37)), 15)
    assert np.bitwise_xor.reduce(flocks.view(np.uint32), axis=None) == PINNED


def test_a_lane_for_each_bird_gives_the_same_bits_as_a_lane_for_each_flock():
    sky = Sky(Flock(birds=150), threads=2)
    start = sky.begin(Split.TRAINING.courses(3))
    np.testing.assert_array_equal(sky.record(start, 5)[:, -1], sky.fly(start, 5))


def test_alignment_is_what_makes_a_flock_head_together():
    def heading(flock):
        sky = Sky(flock)
        return sky.formation(sky.fly(sky.begin(Split.HOLDOUT.courses(200)), 400)).heading.mean()

    assert heading(Flock()) == pytest.approx(0.97, abs=0.03)
    assert heading(Flock(alignment=False)) == pytest.approx(0.22, abs=0.08)


def test_a_hard_edge_is_all_or_nothing():
    sky = Sky(Flock(fade=0))
    pairs = np.array([[[0, 0, 1, 0], [gap, 0, 1, 0]] for gap in (39.9, 40.1)])
    cohesion = sky.place(pairs)[:, 0, sky.columns.index("cohesion_x")]
    assert cohesion == pytest.approx([0.3 * 39.9 / 40, 0])


def test_formation_measures_across_the_edge():
    sky = Sky(Flock())
    flock = sky.place(np.array([[[99, 50, 2, 0], [2, 50, 0, 4], [2, 60, -3, 0]]]))
    assert np.ravel(sky.formation(flock)) == pytest.approx([1 / 3, 3, (3 + 3 + 10) / 3])


def test_a_pilot_gets_no_help_from_the_rules_or_the_speed_limits():
    sky = Sky(Flock())
    start = sky.begin(np.uint32([3]))
    end = sky.fly(start, 10, lambda birds: np.full((1, 12, 2), 9, np.float32))
    np.testing.assert_allclose(end[..., VELOCITY], start[..., VELOCITY] + 9, atol=1e-4)
    assert (end[..., STATE] != start[..., STATE]).all()


def test_starlings_feel_the_flocks_own_pushes_and_flee_the_falcon(monkeypatch):
    monkeypatch.setattr(murmuration, "_HOMING", 0.0)
    birds = np.zeros((8, len(murmuration.STARLING)), np.float32)
    birds[:, :4] = np.random.default_rng(0).normal([5000, 5000, 3, 0], [5, 5, 0.3, 0.3], (8, 4))
    nearest = KDTree(birds[:, :2]).query(birds[:, :2], 8)[1][:, 1:].astype(np.uint32)
    advance, scene = NativeKernel(murmuration.advance()), np.float32(murmuration.opening())

    def flown():
        after = birds.copy()
        advance(after, scene, birds, nearest)
        return after[:, STATE]

    sky, calm = Sky(murmuration.STARLINGS), flown()
    expected = sky.fly(sky.place(birds[None, :, STATE]), 1)[0, :, STATE]
    np.testing.assert_allclose(calm, expected, atol=1e-3)
    scene[3:5] = 5000, 4950
    assert (flown()[:, 3] > calm[:, 3] + 0.3).all()
