"""`simulate`: its files, and starts as people and spreadsheets save them."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

import critterlab
from critterlab.worlds import readouts
from critterlab.worlds.simulation import Simulation

CLEAN = "x,y,vx,vy\n10.5,20,1,-2.25\n14,22.125,-1.5,0\n"
SAVED = {
    "excel on windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "german": "x;y;vx;vy\n10,5;20;1;-2,25\n14;22,125;-1,5;0\n",
    "quoted decimal commas": 'x,y,vx,vy\n"10,5",20,1,"-2,25"\n14,"22,125","-1,5",0\n',
    "tabs": CLEAN.replace(",", "\t"),
    "a title and gaps": "My flock, by x,,,\n,,,\n\n" + CLEAN.replace("\n1", "\n,,,\n1") + ",,,\n",
    "typed": " X , Y (m), V_x, Vy\n10.5, 20, +1, \u22122.25\n1.4E+01, 22.125, -1.5, 0",
    "reordered": "name,vy,vx,y,x,\nAl,-2.25,1,20,10.5,\nBo,0,-1.5,22.125,14,\n",
}
FAULTY = {
    "x,y,vx\n1,2,3\n": "row 1: the column 'vy' is missing",
    "x,y,vx,vy,x\n1,2,3,4,5\n": "the column 'x' is there twice",
    "x,y,vx,vy\n1,2,3,4\n\n1,2,fast,4\n": "row 4: vx is 'fast'",
    "x,y,vx,vy\n1,2,3\n": "row 2: vy is empty",
    "x,y,vx,vy\n1,nan,3,4\n": "row 2: y is 'nan'",
    "x,y,vx,vy\n1e99,2,3,4\n": "row 2: x is 1e+99",
    "x,y,vx,vy\n1,5,2,3,4\n": "row 2: it has more cells",
    "x;y;vx;vy\n1,234;2.5;3;4\n": "row 2: x is '1,234'",
    "x,y,vx,vy\n": "has no birds",
    "1,2,3,4\n": "has no header",
}


def from_start(cli, text):
    Path("start.csv").write_bytes(text.encode())
    return cli("simulate", "flock", "--start", "start.csv", "--ticks", 5, "--json")


def test_a_start_file_ends_where_the_write_ups_simulator_does(cli):
    case = json.loads((Path(__file__).parents[1] / "data/flock_ticks.json").read_text())["cases"][1]
    rows = np.hstack([case["positions"], case["velocities"]])
    text = "x,y,vx,vy\n" + "\n".join(",".join(map(str, row)) for row in rows)
    ended = json.loads(from_start(cli, text).stdout)
    for key in ("final_positions", "final_velocities"):
        np.testing.assert_allclose(ended[key], case[key], atol=1e-3)


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_file_gives_the_same_flock_as_a_clean_one(cli, form):
    saved = from_start(cli, SAVED[form])
    assert (saved.returncode, saved.stdout) == (0, from_start(cli, CLEAN).stdout)


@pytest.mark.parametrize("text", FAULTY)
def test_a_fault_is_named_with_its_row(cli, text):
    refused = from_start(cli, text)
    assert refused.returncode == 2
    assert FAULTY[text] in refused.stderr


def test_too_many_birds_are_refused(cli):
    assert "too many birds" in from_start(cli, "x,y,vx,vy\n" + "1,2,3,4\n" * 20_001).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("flock --ticks -1", "ticks is -1"),
        ("flock --clips 100000 --ticks 100000", "the limit is 500,000,000"),
        ("flock --set birds=1000000", "birds is 1000000"),
        ("flock --set min_speed=9", "above max_speed"),
        ("flock --out clips.txt", "must end in .npz or .csv"),
        ("flock --start start.csv --out start.csv", "would be lost"),
        ("flock --start start.csv --clips 2", "one clip"),
        ("frog --start start.csv", "places the birds of a flock"),
    ],
)
def test_bad_requests_are_refused(cli, arguments, cause):
    Path("start.csv").write_text(CLEAN)
    refused = cli("simulate", *arguments.split())
    assert refused.returncode == 2
    assert cause in refused.stderr
    assert Path("start.csv").read_text() == CLEAN


@pytest.mark.parametrize("target", ["flock", "arcade", "flappy"])
def test_both_formats_hold_the_same_clips(target):
    for out in ("clips.npz", "clips.csv"):
        critterlab.simulate(target, ticks=40, clips=3, seed=5, out=out)
    arrays = dict(np.load("clips.npz"))
    rows = list(csv.DictReader(Path("clips.csv").read_text().splitlines()))
    assert arrays.pop("_course").tolist() == [5, 6, 7]
    lived = np.arange(41) < arrays.pop("_length")[:, None]
    assert rows[-1]["course"] == "7"
    for name, values in arrays.items():
        assert np.isnan(values[~lived]).all()
        written = np.float32([row[name] or "nan" for row in rows])
        np.testing.assert_array_equal(written, values[lived].ravel())


@pytest.mark.parametrize("target", ["flock", "flappy"])
def test_a_clip_does_not_depend_on_the_others(target):
    together = critterlab.simulate(target, ticks=30, clips=40, threads=2).clips
    alone = critterlab.simulate(target, ticks=30, seed=37, threads=1).clips
    for name, values in alone.variables.items():
        np.testing.assert_array_equal(values[0], together.variables[name][37])


def test_the_recorded_actions_of_random_play_replay_it():
    recording = critterlab.simulate("flappy", ticks=30)
    variables, simulation = recording.clips.variables, Simulation(recording.world)
    episode = simulation.begin(recording.clips.courses)
    for action in variables["flap"][0, :-1]:
        simulation.controls(episode, np.float32([[action]]))(1)
    assert simulation.read(readouts.variables, episode)["y"] == variables["y"][0, -1]
    assert np.ptp(variables["flap"][0, :-1]) > 1
