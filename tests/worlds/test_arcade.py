import json
from pathlib import Path

import numpy as np
import pytest

import critterlab
from critterlab.kernel import NumpyKernel, where
from critterlab.worlds import readouts
from critterlab.worlds.arcade import Arcade
from critterlab.worlds.courses import Split
from critterlab.worlds.playing import blended, real_episodes
from critterlab.worlds.recording import ground_truth
from critterlab.worlds.sight import Sight
from critterlab.worlds.simulation import Simulation

FLIGHTS = json.loads((Path(__file__).parents[1] / "data/arcade_flights.json").read_bytes())


class WithGaps(Arcade):
    gaps: tuple[float, ...]

    def gap(self, course, index):
        return sum(where(index == place, gap, 0.0) for place, gap in enumerate(self.gaps))


@pytest.mark.parametrize("flight", FLIGHTS["flights"], ids=lambda flight: flight["name"])
def test_it_flies_as_the_authors_engine_does(flight):
    simulation = Simulation(WithGaps(gaps=flight["gap_centres"], sight="original"))
    episode, action = simulation.begin(Split.SHOWCASE.courses(1)), np.zeros((1, 1), np.float32)
    step, seen = simulation.controls(episode, action), []
    for flap in flight["flaps"]:
        assert episode[0, 0] == 0
        action[:] = 1 if flap == "1" else -1
        step(1)
        seen.append(simulation.read(readouts.variables, episode))
    heights, distances = ([row[name][0] for row in seen] for name in ("bird_y", "pipe_dx"))
    assert heights == pytest.approx(flight["bird_y"], abs=0.005)
    assert np.maximum(distances, 0).tolist() == flight["original_pipe_dx"]
    assert (simulation.programs.endings[episode[0, 0]] == "dead") == flight["dies_on_last_frame"]


def test_fields_are_in_bins_of_four_pixels_and_hide_the_velocity():
    fields = Sight(Arcade()).fields
    assert {name: field.width for name, field in fields.items()} == dict.fromkeys(
        ("bird_y", "pipe_dx", "gap_y"), 4
    )
    assert [name for name, field in fields.items() if field.random] == ["gap_y"]


def test_what_is_seen_is_within_half_a_bin_of_the_truth():
    sight, courses = Sight(Arcade()), Split.SHOWCASE.courses(200)
    episodes = real_episodes(sight, sight.world.blend, courses, 300)
    truth = ground_truth(sight, episodes, courses, sight.world.blend.scattered)
    for name, seen in sight.values(episodes.frames).items():
        assert np.abs(seen - truth[name])[:, :-1][episodes.lived].max() < 2.02
    assert (truth["velocity"][:, 0] != 0).mean() == pytest.approx(0.15, abs=0.07)


def test_the_blend_has_its_shares_of_players():
    sight, count, frames = Sight(Arcade()), 2000, 400
    player = blended(sight, sight.world.blend, Split.TRAINING.courses(count), frames)
    above_the_gap = np.tile(np.int16([10, 40, 60]), (count, 1))
    lanes = np.arange(count)
    rate = np.mean([player(t, lanes, above_the_gap, above_the_gap) for t in range(frames)], axis=0)
    assert (rate == 0).mean() == pytest.approx(0.55, abs=0.03)
    assert (rate > 0.045).mean() == pytest.approx(0.25, abs=0.03)
    assert rate[(rate > 0) & (rate <= 0.045)].mean() == pytest.approx(0.02, abs=0.003)
    assert rate.max() < 0.33


def test_an_episode_does_not_depend_on_its_batch():
    sight, courses = Sight(Arcade()), Split.TRAINING.courses(40)
    together = real_episodes(sight, sight.world.blend, courses, 200)
    for index in (0, 17, 39):
        alone = real_episodes(sight, sight.world.blend, courses[[index]], 200)
        assert (length := alone.steps[0]) == together.steps[index]
        assert (alone.frames[0, : length + 1] == together.frames[index, : length + 1]).all()


def test_simulate_records_the_hidden_velocity():
    clips = Arcade().record(Split.SHOWCASE.courses(20), 100)
    height, velocity, flap = (clips.variables[name] for name in ("bird_y", "velocity", "flap"))
    assert np.nanmax(np.abs(np.diff(height) - velocity[:, 1:])) < 1e-3
    assert velocity[:, 1:][flap[:, :-1] == 1] == pytest.approx(-9.8)
    assert (np.isfinite(height).sum(axis=1) == clips.lengths).all()
    assert (clips.last_frame("status")[clips.lengths < 101] == 1).all()


def test_a_brain_on_two_frames_plays_the_same_game():
    own, frames = (
        Simulation(Arcade(senses=each).for_brains(), NumpyKernel) for each in ("own", "frames")
    )
    heights = []
    for simulation in (own, frames):
        episode = simulation.begin(Split.SHOWCASE.courses(1))
        simulation.controls(episode, np.float32([[0.3]]))(5)
        heights.append(simulation.read(readouts.variables, episode)["bird_y"])
    senses = frames.read(readouts.senses, episode)
    assert heights[0] == heights[1]
    assert "velocity" not in senses
    assert senses["bird_y_change"] == (207 // 4 - 216.8 // 4) / 8


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [({"blend.bot": 0.9}, "above 1"), ({"pipe_width": 170}, "pipe_spacing of at least 194")],
)
def test_impossible_settings_are_refused(settings, complaint):
    with pytest.raises(critterlab.CritterlabError, match=complaint):
        critterlab.evolve("arcade", settings=settings)
