import runpy
from dataclasses import replace
from pathlib import Path

import gymnasium
import numpy as np
import psutil
import pytest
from cartpole import disagreement
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env

import critterlab
import critterlab.gym
from critterlab import Split
from critterlab.lab.experiment import Experiment
from critterlab.lab.gym_workers import SharedGymArena
from critterlab.worlds import readouts
from critterlab.worlds.gym.arena import GymArena
from critterlab.worlds.gym.environment import Environment
from critterlab.worlds.gym.spaces import actions_of
from critterlab.worlds.simulation import Simulation

OURS = {f"critterlab/{name}-v0": it for name, it in critterlab.gym.TARGETS.items() if it}
TINY = {"generations": 4, "population": 16, "validation_courses": 5, "holdout_courses": 5}


def evolve(id, out=None, **settings):
    return critterlab.evolve(f"gym:{id}", out=out, settings=TINY | settings, quiet=True)


@pytest.fixture(scope="module")
def pole(tmp_path_factory):
    return evolve("CartPole-v1", tmp_path_factory.mktemp("gym") / "pole", steps=60)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("id", OURS)
def test_gymnasiums_checker_passes(id):
    check_env(gymnasium.make(id, render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize("id", OURS)
def test_whole_episodes_equal_our_own(id):
    target, game = OURS[id], gymnasium.make(id)
    simulation = Simulation(Experiment.load(target).controlled_world)
    count = len(critterlab.brain_for(target).weights)
    brain = critterlab.brain_for(target, np.random.default_rng(1).normal(0, 0.3, count))
    for course in (0, 7, 2**31):
        recording = simulation.record(brain, course)
        actions = simulation.activations(recording, brain)[:-1, -brain.sizes[-1] :]
        first = game.reset(seed=course)[0]
        seen, rewards, terminated, truncated, _ = zip(*map(game.step, actions), strict=True)
        assert np.array_equal([first, *seen], simulation.reader(readouts.senses, recording)())
        assert np.flatnonzero(np.add(terminated, truncated)).tolist() == [len(actions) - 1]
        assert sum(rewards) == pytest.approx(critterlab.score(target, brain.weights, [course]))


def test_the_vector_environment_is_like_gymnasiums_own_of_single_ones():
    ours, theirs = (
        gymnasium.make_vec("critterlab/Arcade-v0", 5, mode, steps=45, render_mode="rgb_array")
        for mode in ("vector_entry_point", "sync")
    )
    assert ours.metadata["autoreset_mode"] == theirs.metadata["autoreset_mode"]
    np.testing.assert_equal(ours.reset(seed=3), theirs.reset(seed=3))
    endings = np.zeros(2)
    for actions in np.random.default_rng(0).uniform(-1, 0.08, (150, 5, 1)):
        np.testing.assert_equal(outcome := ours.step(actions), theirs.step(actions))
        endings += np.sum(outcome[2:4], axis=1)
    assert endings.all()
    np.testing.assert_equal(ours.render(), theirs.render())
    assert ours.render()[0].std() > 10


def test_our_cart_pole_is_gymnasiums_step_by_step():
    largest, unlike, steps = disagreement(6)
    assert (largest < 1e-6, unlike, steps > 1000) == (True, 0, True)


def test_the_default_search_reaches_cart_poles_threshold():
    run = critterlab.evolve("gym:CartPole-v1", settings={"goal_checks": 1}, quiet=True)
    assert run["holdout"]["courses"] == 100
    assert run["holdout"]["reward"] >= 475


def test_a_gym_run_resumes_and_is_studied_like_any_other(pole):
    evolve("CartPole-v1", "run", steps=60, generations=2)
    assert evolve("CartPole-v1", "run", steps=60)["champion"] == pole["champion"]
    settings = TINY | {"steps": 60}
    study = critterlab.study("gym:CartPole-v1", seeds=1, settings=settings, threads=1, quiet=True)
    assert study["conditions"][0]["values"] == [critterlab.evaluate(pole)["reward"]]


def test_an_exported_brain_earns_its_holdout_score_in_plain_gymnasium(pole):
    brain = runpy.run_path(critterlab.export(pole, "python", "brain.py").path)["brain"]
    game, steps = gymnasium.make("CartPole-v1", 60), 0
    for course in Split.HOLDOUT.courses(5).tolist():
        seen, over = game.reset(seed=course)[0], [False]
        while not any(over):
            seen, _, *over, _ = game.step(int(np.argmax(brain(seen))))
            steps += 1
    assert steps / 5 == pole["holdout"]["reward"]
    table = critterlab.export(pole, "csv", "run.csv").path.read_text().splitlines()
    assert len(table) == len(pole.recording) + 1
    assert critterlab.export(pole, "gif", "run.gif").path.read_bytes().startswith(b"GIF")


@pytest.mark.parametrize("id", ["LunarLander-v3", "Pendulum-v1", "FrozenLake-v1", "Blackjack-v1"])
def test_an_episode_does_not_depend_on_its_neighbours(id):
    arena, courses = GymArena(Environment(id=id, steps=80), ()), Split.TRAINING.courses(3)
    count = (arena.sizes[0] + 1) * arena.sizes[1]
    brains = np.random.default_rng(0).normal(size=(3, count)).astype(np.float32)
    brains[0, 0] = np.nan
    together, alone = arena.run(brains, courses), arena.run(brains[2:], courses[2:])
    assert together["broken"].tolist() == [[1] * 3, [0] * 3, [0] * 3]
    assert {k: v[2, 2] for k, v in together.items()} == {k: v[0, 0] for k, v in alone.items()}


@pytest.mark.parametrize(
    ("id", "brains", "courses"),
    [
        ("CartPole-v1", 500, 2),
        ("CartPole-v1", 1, 1000),
        ("OnlyHere-v0", 500, 2),
        ("Acrobot-v1", 500, 2),
    ],
)
def test_workers_give_what_one_process_would(id, brains, courses, monkeypatch):
    for name in ("OnlyHere-v0", "Acrobot-v1"):  # workers lack one, and have another's rules
        spec = replace(gymnasium.spec("CartPole-v1"), id=name, kwargs={"sutton_barto_reward": True})
        monkeypatch.setitem(gymnasium.registry, name, spec)
    environment, courses = Environment(id=id, steps=12), Split.TRAINING.courses(courses)
    weights = np.random.default_rng(0).normal(size=(brains, 10)).astype(np.float32)
    others = set(psutil.Process().children())
    shared = SharedGymArena(environment, (), processes=2)
    measures = shared.run(weights, courses)
    workers = set(psutil.Process().children()) - others
    assert len(workers) == (2 if id == "CartPole-v1" else 0)
    np.testing.assert_equal(measures, GymArena(environment, ()).run(weights, courses))
    del shared
    assert not any(worker.is_running() for worker in workers)


def test_saturated_outputs_still_choose_the_largest():
    arena = GymArena(Environment(id="CartPole-v1"), ())
    balancing = np.array([[0, 0, 0, 0, 0, 0, 0, 1, 1, 0]], np.float32)
    saturated = balancing + np.float32([0, 0, 0, 0, 30] * 2)
    scores = arena.run(np.vstack([balancing, saturated]), Split.TRAINING.courses(3))["score"]
    assert scores.min() > 50


def test_outputs_become_actions_within_the_space():
    outputs = np.array([[-1, 0.5]], np.float32)
    assert actions_of(spaces.Discrete(2, start=5), outputs) == [6]
    box = spaces.Box(np.float32([2, -np.inf]), np.float32([4, np.inf]))
    assert actions_of(box, outputs)[0].tolist() == [2, 0.5]


class Odd(gymnasium.Env):
    observation_space, action_space = spaces.Discrete(2), spaces.Text(5)


def test_what_cannot_be_driven_is_refused_by_name(cli, monkeypatch):
    spec = gymnasium.envs.registration.EnvSpec("Odd-v0", Odd)
    monkeypatch.setitem(gymnasium.registry, spec.id, spec)
    for line, cause in {
        "evolve gym:CarRacing-v3": "observation space is Box(0, 255, (96, 96, 3), uint8)",
        "evolve gym:Odd-v0": "action space is Text(",
        "study gym:Odd-v0": "gym:MODULE:Odd-v0",
        "evolve gym:CartPol-v1": "Did you mean: `CartPole`?",
        "evolve gym:CartPole-v1 --set options.colour=1": "unexpected keyword argument 'colour'",
        "learn gym:CartPole-v1": "cannot be learned",
        "play gym:CartPole-v1": "is Gymnasium's",
    }.items():
        result = cli(*line.split())
        assert (result.returncode, cause in result.stderr) == (2, True), result.stderr
    assert not Path("runs").exists()


def test_a_module_named_by_anothers_run_is_not_imported_unasked(stranger, cli):
    evolve("gymnasium.envs:FrozenLake-v1", "run", generations=1)
    stranger()
    assert "--trust" in cli("evaluate", "run").stderr
    assert cli("evaluate", "run", "--trust").returncode == 0


def test_its_page_replays_recordings_and_says_so(pole, visit, accessible):
    page = visit(critterlab.publish(pole).path, width=390)
    assert "this page replays recordings" in page.inner_text("body")
    assert page.locator(".evidence.live").count() == 0
    page.locator("#champion").scroll_into_view_if_needed()
    steps, reward = len(pole.recording) - 1, pole.recording[-1, -1]
    page.get_by_text(f"step {steps}, reward {reward:g}").wait_for()
    accessible(page)
