import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import critterlab
from critterlab.worlds.brain import Brain


@pytest.fixture(params=["frog_run", "flappy_run"])
def run(request):
    return request.getfixturevalue(request.param)


def telemetry(run):
    critterlab.export(run, "csv", "telemetry.csv", course=5)
    with Path("telemetry.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    inputs, outputs = run.champion.brain.sizes[0], run.champion.brain.sizes[-1]
    numbers = np.array([list(row.values())[1 : 1 + inputs + outputs] for row in rows], float)
    return rows, numbers[:, :inputs].tolist(), numbers[:, inputs:]


def test_the_brain_file_is_the_champion(run):
    critterlab.export(run, "brain", "brain.json")
    assert Brain.read(Path("brain.json")).sha256 == run["champion"]["sha256"]


def test_the_python_formula_gives_the_outputs_with_no_library(run):
    _, senses, outputs = telemetry(run)
    critterlab.export(run, "python", "formula.py")
    script = (
        "import json, formula; print(json.dumps([formula.brain(s) for s in json.loads(input())]))"
    )
    printed = subprocess.check_output(
        [sys.executable, "-S", "-c", script], input=json.dumps(senses), text=True
    )
    np.testing.assert_allclose(json.loads(printed), outputs, atol=1e-4)


def test_the_javascript_formula_gives_the_outputs_in_a_browser(run, browser):
    _, senses, outputs = telemetry(run)
    critterlab.export(run, "javascript", "formula.js")
    with browser.new_page() as page:
        page.add_script_tag(path="formula.js")
        np.testing.assert_allclose(
            page.evaluate("rows => rows.map(brain)", senses), outputs, atol=1e-4
        )


def test_telemetry_names_the_senses_the_output_and_the_pipes(flappy_run):
    first = telemetry(flappy_run)[0][0]
    assert {
        "ray_0_up_125",
        "ray_6_down_90",
        "speed",
        "output_flap",
        "pipe_4_gap_top",
    } <= first.keys()
    assert (first["step"], first["y"], first["pipe_1_left"]) == ("1", "100", "299")


def test_pictures_move(run):
    critterlab.export(run, "gif", "run.gif")
    critterlab.export(run, "stills", "run.png")
    with Image.open("run.gif") as gif, Image.open("run.png") as stills:
        assert gif.n_frames > 20
        assert stills.width > 1000


def test_charts_come_in_every_kind(frog_run):
    critterlab.export(frog_run, "charts", "charts")
    starts = {"svg": b"<svg", "pdf": b"%PDF", "png": b"\x89PNG", "csv": b"generation,"}
    for kind, start in starts.items():
        assert Path(f"charts/learning.{kind}").read_bytes().startswith(start)


def test_an_export_never_replaces_a_file_of_the_run(frog_run):
    with pytest.raises(critterlab.CritterlabError, match="inside the run"):
        critterlab.export(frog_run, "python", frog_run.path / "champion.json")
