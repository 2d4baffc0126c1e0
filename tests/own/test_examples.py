import json
import re
import runpy
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

import critterlab

# Runs cells as Jupyter does, in a process of their own.
NOTEBOOK = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config
shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
for cell in json.load(sys.stdin):
    shell.run_cell(cell, store_history=True).raise_error()
"""


def in_a_notebook(cells):
    line = [sys.executable, "-c", NOTEBOOK]
    return subprocess.run(
        line, input=json.dumps(cells), capture_output=True, text=True, check=False
    )


@pytest.fixture(scope="module")
def cells(examples):
    notebook = json.loads((examples / "notebook.ipynb").read_text(encoding="utf-8"))
    return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]


def test_examples_use_the_public_api_only(examples):
    for path in examples.glob("*.*"):
        assert not re.search(r"(from|import) critterlab\.", path.read_text(encoding="utf-8"))
    assert len((examples / "lander.py").read_text(encoding="utf-8").splitlines()) < 100


def test_the_lander_goes_through_every_tool(examples, visit):
    lander = examples / "lander.py"
    run = critterlab.evolve(lander, quiet=True)
    assert run["holdout"]["landed"] > 0.9
    small = {"updates": 20, "checkpoints": 1, "holdout_episodes": 20, "width": 16, "layers": 1}
    dream = critterlab.learn(lander, settings=small, threads=1, quiet=True)
    probes = critterlab.inspect(dream, checkpoints=2, threads=1, quiet=True)["probes"]
    assert {"vx", "vy"} <= {row["variable"] for row in probes}
    study = critterlab.study(lander, seeds=1, threads=1, quiet=True)
    assert study["conditions"][0]["values"] == [run["holdout"]["impact"]]
    page = visit(critterlab.publish(run).path)
    page.wait_for_selector("[data-parity=match]", state="attached")
    assert page.locator("#play canvas").count() == 1


@pytest.mark.parametrize("body", ["biped", "quadruped"])
def test_a_body_file_alone_is_previewed_and_learns_to_move(examples, body):
    path = examples / f"{body}.toml"
    server = critterlab.play(path, browser=False)
    with urlopen(server.url) as reply:
        assert f"Play {body}" in reply.read().decode()
    server.close()
    assert not Path("runs").exists()
    run = critterlab.evolve(path, settings={"generations": 25, "population": 48}, quiet=True)
    history = run.journal.history()
    assert run["holdout"]["broken"] == 0
    assert history[-1]["mean_distance"] > history[0]["mean_distance"] + 0.5


def test_an_outside_optimiser_balances_the_pole(examples):
    runpy.run_path(str(examples / "outside_optimiser.py"))
    assert critterlab.evaluate("brain.json", world=examples / "cartpole.py")["steps"] > 475


def test_the_notebook_runs_and_its_run_opens_elsewhere(cells):
    result = in_a_notebook(cells)
    assert result.returncode == 0, result.stdout + result.stderr
    assert Path("site/index.html").exists()
    assert critterlab.evaluate("runs/chase-1")["caught"] > 0.9
    [condition] = critterlab.open_run("runs/chase-2")["conditions"]
    assert len(set(condition["values"])) == 5


def test_a_world_that_leans_on_another_cell_fails_at_once_with_the_reason(cells):
    imports, world = cells[:2]
    result = in_a_notebook(
        [imports, *re.split(r"(?=class Chase)", world), "critterlab.study(Chase)"]
    )
    assert "Chase uses `State`, whose source is not beside it" in result.stderr
    assert not Path("runs").exists()


def test_a_script_with_no_main_guard_is_not_run_again(examples):
    study = 'critterlab.study(CartPole(steps=5), seeds=1, settings={"generations": 2})'
    ending = f'\nimport critterlab\nprint("once")\nprint({study}["conditions"][0]["values"])'
    Path("mine.py").write_text((examples / "cartpole.py").read_text() + ending)
    result = subprocess.run([sys.executable, "mine.py"], capture_output=True, text=True, check=True)
    assert (result.stdout, "once" in result.stderr) == ("once\n[5.0]\n", False)
