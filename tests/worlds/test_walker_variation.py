import numpy as np
import pytest
from box2d_walker import Box2DWalker, replay

from critterlab.kernel import NumpyKernel, Seed, from_array
from critterlab.worlds import readouts
from critterlab.worlds.arena import KernelArena
from critterlab.worlds.courses import Split
from critterlab.worlds.simulation import Simulation
from critterlab.worlds.walker import Walker
from critterlab.worlds.walker.variation import Variation

VARIED = Walker(variation=1, late_landings=0.5)


def distances(walker, run, split):
    brain = run.champion.brain
    arena = KernelArena(walker, brain.sizes[1:-1])
    return arena.run(brain.weights[None], split.courses(16))["distance"]


@pytest.mark.parametrize("split", Split)
def test_only_training_courses_vary(frog_run, split):
    same = distances(VARIED, frog_run, split) == distances(Walker(), frog_run, split)
    assert not same.any() if split is Split.TRAINING else same.all()


def test_the_spreads_are_as_stated():
    courses = Seed(from_array(Split.TRAINING.courses(4000)))
    *factors, late = Variation.of(courses, courses.key > 0, amount=1, late_share=0.25)
    extremes = [(each.numpy().min(), each.numpy().max()) for each in factors]
    stated = [(0.8, 1.2), (0.8, 1.2), (0.7, 1.3), (0.92, 1.08), (-0.05, 0.05)]
    np.testing.assert_allclose(extremes, stated, atol=0.002)
    assert late.numpy().mean() == pytest.approx(0.25, abs=0.03)


def test_varied_physics_has_the_same_bits_on_numpy(frog_run):
    brain, digests = frog_run.champion.brain, []
    for simulation in (Simulation(VARIED), Simulation(VARIED, NumpyKernel)):
        episodes = simulation.begin(Split.TRAINING.courses(8))
        simulation.pilot(episodes, brain.sizes, brain.weights[None])(6)
        digests.append(simulation.digests(episodes).tolist())
    assert digests[0] == digests[1]


def test_a_late_landing_is_nearer_to_box2d():
    """One hard kick from just above the ground, where the two ways of landing differ most."""
    kick, twin, errors = np.float32([[-1, -1, 1, 1, -1, -1]]), Box2DWalker(Walker()), []
    twin.drive(kick[0])
    twin.step()
    for walker in (Walker(), Walker(late_landings=1, varied_courses="all")):
        simulation = Simulation(walker, NumpyKernel)
        episode = simulation.begin(np.uint32([0]))
        simulation.controls(episode, kick)(1)
        rising = simulation.read(readouts.senses, episode)["upward_speed"][0] * 5
        errors.append(abs(rising - twin.velocities()[0, 1]))
    assert errors[1] < errors[0] / 2


def test_a_champion_begins_alike_in_box2d(frog_run):
    walker, brain, courses = Walker(steps=45), frog_run.champion.brain, Split.HOLDOUT.courses(2)
    ours = KernelArena(walker, brain.sizes[1:-1]).run(brain.weights[None], courses)["distance"][0]
    assert ours.min() > 0.5
    assert replay(walker, brain, courses)["distance"] == pytest.approx(ours, rel=0.2)


def test_the_brain_can_set_its_own_beat():
    simulation = Simulation(Walker(evolve_clock=True), NumpyKernel)
    episodes, actions = simulation.begin(np.uint32([0, 0, 0])), np.zeros((3, 7), np.float32)
    actions[:, -1] = -1, 0, 1
    simulation.controls(episodes, actions)(2)
    expected = np.sin(2 * np.pi * np.array([0, 1.5, 3]) * 2 / 60)
    assert simulation.read(readouts.senses, episodes)["clock_sin"] == pytest.approx(expected, 1e-4)


def test_senses_can_be_taken_away():
    every, no_balance, clock = (
        set(Simulation(Walker(senses=senses)).names(readouts.senses))
        for senses in ("all", "no_balance", "clock")
    )
    assert every - no_balance == {"tilt", "spin"}
    assert clock == {"clock_sin", "clock_cos"}
