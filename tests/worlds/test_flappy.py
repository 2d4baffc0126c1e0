from pathlib import Path

import numpy as np
import pytest

import critterlab
from critterlab.kernel import Seed, constant, from_array, whole
from critterlab.kernel.lanes import from_bits
from critterlab.worlds.brain import Brain
from critterlab.worlds.flappy import Flappy
from critterlab.worlds.flappy.last_pipe import last_pipe_remarks
from critterlab.worlds.flappy.pipes import NOWHERE, Pipe, Ray
from critterlab.worlds.simulation import Simulation
from critterlab.worlds.world import Action

PUBLISHED = Path(__file__).parents[1] / "data/flappy_published_brain.json"


def test_the_check_values_hold():
    world = Flappy()
    pipes = [(299, 53), (514, 41), (NOWHERE, 0), (NOWHERE, 0)]
    state = world.reset(Seed(whole(0)))._replace(
        ahead=[Pipe(*map(constant, pipe)) for pipe in pipes]
    )
    senses = np.array([sense.numpy() for sense in world.sense(state).values()])
    expected = [0, 0.666629, 0.584179, 0.031773, 0.033784, 0.203552, 0.353331, 0, 0]
    np.testing.assert_allclose(senses, expected, atol=1e-6)
    for weights, bias in Brain.read(PUBLISHED).layers():
        senses = np.tanh(weights @ senses + bias)
    assert senses[0] == pytest.approx(-0.846463, abs=2e-6)


def test_the_published_brain_completes_about_a_fifth_of_courses():
    result = critterlab.evaluate(PUBLISHED, world="flappy", courses=2000)
    assert 0.15 < result["completion_rate"] < 0.30


def test_courses_follow_the_rules():
    world = Flappy()
    state = world.reset(Seed(from_array(np.arange(300, dtype=np.uint32))))
    pipes = world._pipes(state, 200)
    x = np.array([np.broadcast_to(pipe.left.numpy(), 300) for pipe in pipes]) + 1
    gaps, real = np.array([pipe.centre.numpy() for pipe in pipes]), x < NOWHERE / 2
    assert (x[0] == 300).all()
    assert 19_990 < x[real].max() < 20_000
    jitter = (np.diff(x, axis=0) - np.maximum(107 - 3 * np.arange(199), -1)[:, None])[real[1:]]
    assert set(jitter) == set(range(94, 124))
    assert set(gaps.ravel()) == set(range(30, 259))
    assert np.abs(np.diff(gaps, axis=0, prepend=129)).max() == 100


@pytest.mark.parametrize("degrees", [-170, -125, -60, -17, 0, 18, 90, 140])
def test_a_ray_stops_where_marching_along_it_does(degrees):
    random = np.random.default_rng(degrees + 200)
    y, left, centre = random.uniform([5, -30, 60], [280, 150, 230], (200, 3)).T.astype(np.float32)
    ray, along = Ray(degrees, 300), np.arange(0, 300, 0.02)[:, None]
    xs, ys = 24 + along * ray.direction[0], y + along * ray.direction[1]
    in_pipe = (xs >= left) & (xs <= left + 40) & (np.abs(ys - centre) >= 40) & (ys >= 0)
    blocked = in_pipe | (ys >= 294) | ((ys <= 0) & (xs >= 0))
    marched = np.where(blocked.any(axis=0), 1 - along[blocked.argmax(axis=0), 0] / 300, 0)
    reading = ray.reading(from_array(y), [Pipe(from_array(left), from_array(centre))], 80)
    np.testing.assert_allclose(reading.numpy(), marched, atol=2e-4)


def test_leaving_out_distant_pipes_changes_no_reading(monkeypatch):
    world = Flappy(difficulty=2, rays=12, field_of_view=340)
    simulation = Simulation(world)
    sizes = simulation.brain_sizes(())
    recording = simulation.record(Brain(sizes, np.zeros(sizes[0] + 1, np.float32)), 3)
    layout = simulation.programs.layout
    columns = map(from_bits, map(from_array, recording.T), layout.kinds.values())
    state = layout.build(columns).state
    pruned = [sense.numpy() for sense in world.sense(state).values()]
    monkeypatch.setattr(Flappy, "_within", lambda _self, state, _x: state.ahead)
    np.testing.assert_array_equal(pruned, [sense.numpy() for sense in world.sense(state).values()])


def test_the_switches_do_what_they_say():
    def after_diving(**settings):
        world = Flappy(**settings)
        state = world.step(world.reset(Seed(whole(0))), Action(flap=constant(-0.5)))
        return [float(world.sense(state)[name].numpy()) for name in ("speed", "acceleration")]

    assert after_diving() == pytest.approx([0.167, -0.167])
    assert after_diving(sense_speed=False) == pytest.approx([0, -0.167])
    assert after_diving(sense_acceleration=False) == pytest.approx([0.167, 0])
    assert after_diving(downward_flap=False) == pytest.approx([0.001 / 3, -0.001 / 3])


@pytest.mark.parametrize(("on_last", "flagged"), [(0, False), (2, False), (30, True)])
def test_a_last_pipe_is_flagged_only_if_it_kills_more_than_its_share(on_last, flagged):
    crashed = np.arange(1000) < 200
    last = np.arange(1000) < on_last
    pipes = np.where(crashed & ~last, 80, 166)
    measures = {
        "crashed": crashed,
        "crashed_on_last_pipe": last,
        "completed": ~crashed,
        "pipes": pipes,
    }
    assert bool(last_pipe_remarks(measures)) == flagged
