"""Each check must find a planted fault, and must find nothing in the real game."""

from copy import deepcopy

import numpy as np
import pytest

import critterlab
from critterlab.models.dream.deaths import judge_deaths
from critterlab.models.dream.habits import Habits
from critterlab.worlds.arcade import Arcade
from critterlab.worlds.courses import Split
from critterlab.worlds.playing import real_episodes
from critterlab.worlds.sight import Sight

COURSES = Split.HOLDOUT.courses(600)
HEIGHT, DISTANCE, GAP = range(3)


def episodes_of(sight, courses=COURSES):
    return real_episodes(sight, sight.world.blend, courses, 300)


@pytest.fixture(scope="module")
def sight():
    return Sight(Arcade())


@pytest.fixture(scope="module")
def habits(sight):
    return Habits(sight, episodes_of(sight, Split.VALIDATION.courses(2000)))


@pytest.fixture
def real(sight):
    return episodes_of(sight)


def test_the_real_game_is_clean(sight, habits, real):
    found = judge_deaths(sight, real, COURSES) | habits.judge(real)
    assert found["collisions"] > 100
    assert (found["phantom_deaths"], found["collision_recall"], found["flagged"]) == (0, 1, [])
    assert (found["malformed_frames"], *found["jumps"].values()) == (0, 0, 0, 0)
    assert found["draws"]["gap_y"]["distance"] < 0.04


def test_the_original_view_makes_phantoms_of_real_deaths():
    sight = Sight(Arcade(sight="original"))
    found = judge_deaths(sight, episodes_of(sight), COURSES)
    assert found["phantom_death_rate"] > 0.1
    assert all(115 < flag["frames"][-1]["pipe_dx"] < 126 for flag in found["flagged"])


def test_a_death_in_clear_air_is_a_phantom_and_is_shown(sight, real):
    survivor = np.flatnonzero(real.endings == 0)[0]
    real.steps[survivor], real.endings[survivor] = 40, 1
    found = judge_deaths(sight, real, COURSES)
    [flag] = found["flagged"]
    assert found["phantom_death_rate"] == 1 / 600
    assert (flag["kind"], flag["course"]) == ("phantom death", COURSES[survivor])
    assert [(each["frame"], each["status"]) for each in flag["frames"][-2:]] == [
        (39, "alive"),
        (40, "dead"),
    ]


@pytest.mark.parametrize(("frames_late", "missed"), [(0, 0), (1, 0), (2, 1)])
def test_a_collision_must_be_called_within_a_frame(sight, real, frames_late, missed):
    survivor = np.flatnonzero(real.endings == 0)[0]
    real.frames[survivor, 40:, HEIGHT] = 127
    real.steps[survivor], real.endings[survivor] = 40 + frames_late, 1
    found = judge_deaths(sight, real, COURSES)
    assert found["missed_collisions"] == missed
    assert found["collision_recall"] == 1 - missed / found["collisions"]


@pytest.mark.parametrize(("field", "name"), [*enumerate(("bird_y", "pipe_dx", "gap_y"))])
def test_a_jump_there_and_back_is_found(habits, real, field, name):
    survivor = np.flatnonzero(real.endings == 0)[0]
    value = real.frames[survivor, 20, field]
    real.frames[survivor, 20, field] = value + (1 if value < 40 else -1) * (30, 2, 1)[field]
    found = habits.judge(real)["jumps"]
    assert found == {**dict.fromkeys(found, 0), name: 2}


def test_timid_gaps_and_malformed_frames_are_found(habits, real):
    timid = deepcopy(real)
    timid.frames[..., GAP] = timid.frames[..., GAP] // 2 + 21
    assert habits.judge(timid)["draws"]["gap_y"]["distance"] > 0.2
    real.frames[0, real.steps[0], DISTANCE] = 500
    assert habits.judge(real)["malformed_frames"] == 1


def test_training_shows_in_the_audit(dream_run):
    trained, untrained = dream_run["holdout"], dream_run.family.audit(dream_run.model(0), 50)
    assert trained["accuracy"]["bird_y"] > 0.85
    assert untrained["accuracy"]["bird_y"] < 0.2
    assert trained["drift"]["bird_y"] < 12 < untrained["drift"]["bird_y"]
    assert trained["phantom_death_rate"] < 0.1
    assert trained["collision_recall"] > 0.5
    assert set(trained["control"]["accuracy"].values()) == {1}
    assert set(trained["control"]["drift"].values()) == {0}


def test_evaluate_repeats_the_audit_and_takes_the_guard(dream_run, cli):
    assert critterlab.evaluate(dream_run.path, threads=1).as_json() == dream_run["holdout"]
    guarded = critterlab.evaluate(dream_run.path, courses=40, settings={"guard": True})
    assert (guarded["episodes"], guarded["guard"]) == (40, True)
    assert (guarded["phantom_death_rate"], guarded["collision_recall"]) == (0, 1)
    assert "real game" in cli("evaluate", dream_run.path, "--courses", 1).stdout


@pytest.mark.parametrize("setting", ["sight=original", "width=16", "heads=2", "pipe_width=60"])
def test_evaluate_refuses_what_the_weights_cannot_follow(dream_run, cli, setting):
    refused = cli("evaluate", dream_run.path, "--set", setting)
    assert refused.returncode == 2
    assert "Learn a new model" in refused.stderr
