"""A user's world or strategy in a run: its copy, its edits, and whose Python may run."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import critterlab
from critterlab import CritterlabError, Split
from critterlab.lab.experiment import Experiment
from critterlab.settings import shipped

TINY = {"generations": 4, "population": 16}
LEAVES_A_MARK = ("DT =", 'open("mark", "w").close()\nDT =')


def evolve(target="hover.py", out=None, **settings):
    return critterlab.evolve(target, out=out, settings=TINY | settings, quiet=True)


def test_a_run_works_when_moved_and_its_file_is_gone(hover):
    holdout, source = evolve(hover(), "run")["holdout"], hover().read_text(encoding="utf-8")
    Path("hover.py").unlink()
    shutil.move("run", "moved")
    assert critterlab.evaluate("moved")["score"] == holdout["score"]
    assert evolve("moved/settings.toml", "again")["holdout"] == holdout
    assert critterlab.new("back", "moved").path.read_text(encoding="utf-8") == source


def test_an_edit_never_resumes_silently(hover):
    first = evolve(hover())
    assert evolve(generations=6).path == first.path
    hover("DT = 1 / 20", "DT = 1 / 25")
    assert evolve(generations=6).path != first.path
    with pytest.raises(CritterlabError, match=r"world\.python has been edited"):
        evolve(out=first.path, generations=6)


def test_a_file_saved_on_windows_is_the_same_world(hover):
    first = evolve(hover())
    hover().write_bytes(b"\xef\xbb\xbf" + hover().read_bytes().replace(b"\n", b"\r\n"))
    assert evolve().path == first.path


def test_anothers_python_runs_only_when_trusted(hover, stranger, cli):
    evolve(hover(), "run")
    manifest = json.loads(Path("run/run.json").read_text(encoding="utf-8"))
    theirs = manifest["settings"]["world"]["python"].replace(*LEAVES_A_MARK, 1)
    manifest["settings"]["world"]["python"] = theirs
    Path("run/run.json").write_text(json.dumps(manifest))
    Path("run/theirs.py").write_text(theirs, encoding="utf-8")
    Path("run/names.toml").write_text('extends = "theirs.py"')
    stranger()
    for line in (
        "evaluate run",
        "publish run",
        "export run --as csv --out x.csv",
        "play run --no-browser",
        "evolve run/settings.toml",
        "study run/names.toml",
    ):
        refused = cli(*line.split())
        assert (refused.returncode, "--trust" in refused.stderr) == (2, True), line
    with pytest.raises(CritterlabError, match="--trust"):
        pickle.dumps(critterlab.open_run("run").experiment)
    assert cli("new", "read", "--from", "run").returncode == 0
    assert not Path("mark").exists()

    assert cli("evaluate", "run", "--trust").returncode == 0
    assert Path("mark").exists()
    critterlab.scripts.trust._in_this_process.clear()
    assert cli("evaluate", "run").returncode == 0


def test_a_worker_needs_neither_the_file_nor_the_record_of_trust(hover, stranger):
    sent = pickle.dumps(Experiment.load(hover()))
    Path("hover.py").unlink()
    stranger()
    assert evolve(pickle.loads(sent)).finished


def test_an_experiment_file_may_extend_a_world_beside_it(hover):
    Path("lab").mkdir()
    shutil.move(hover(), "lab")
    Path("lab/heavy.toml").write_text('extends = "hover.py"\n[world]\ngravity = 12')
    experiment = Experiment.load("lab/heavy.toml")
    assert (experiment.world.gravity, experiment.plan.hidden) == (12, (8,))


def test_list_explains_a_worlds_own_settings_and_its_dreams(hover):
    listed = critterlab.list(hover(), settings={"updates": 7, "thrust": 15})["settings"]
    rows = {row["key"]: (row["value"], row["meaning"]) for row in listed}
    assert rows["world.thrust"] == ("15.0", "Upwards while burning, in m/s².")
    assert rows["learn.updates"] == ("7", "Steps of the optimiser.")


def test_an_own_strategy_learns_resumes_and_is_studied(hover, examples):
    own = {"strategy": examples / "cross_entropy.py", "elite": 0.25, "population": 32}
    whole = evolve(hover(), "whole", **own, generations=12)
    assert whole["holdout"]["completion_rate"] > 0.9
    evolve(out="halves", **own)
    assert evolve(out="halves", **own, generations=12)["champion"] == whole["champion"]
    settings = own | {"generations": 12}
    study = critterlab.study("hover.py", seeds=1, settings=settings, threads=1, quiet=True)
    assert study["conditions"][0]["values"] == [whole["holdout"]["close"]]


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('state["population"], len', "3, len", r"ask returned an array of shape \(3, 33\)"),
        ("return state | {", "_ = {", "tell must return its state"),
        ("return random.normal", "return np.random.normal", "line 23:.*`random` that it is handed"),
        ("best.mean(axis=0)", "best.maen(axis=0)", "own.py, line 27:.*AttributeError"),
    ],
)
def test_a_strategys_mistake_is_named(hover, examples, right, wrong, cause):
    Path("own.py").write_text((examples / "cross_entropy.py").read_text().replace(right, wrong))
    with pytest.raises(CritterlabError, match=f"(?s){cause}"):
        evolve(hover(), strategy="own.py")


def test_score_is_what_evolution_measures(hover):
    run = evolve(hover())
    weights, holdout = run.champion.brain.weights, Split.HOLDOUT.courses(100)
    assert critterlab.score("hover.py", weights, holdout) == run["holdout"]["score"]
    scores = critterlab.score("hover.py", [weights, weights * np.nan])
    assert scores.tolist() == [critterlab.score("hover.py", weights), -np.inf]
    assert critterlab.brain_for("hover.py", weights).sha256 == run["champion"]["sha256"]
    with pytest.raises(CritterlabError, match=r"a 2-8-1 brain needs \(33,\)"):
        critterlab.score("hover.py", weights[1:])
    with pytest.raises(CritterlabError, match="list of seeds"):
        critterlab.score("hover.py", weights, [-1])


def test_a_goal_stops_the_search_at_the_same_generation_when_resumed(hover):
    aim = {"goal": 15, "goal_checks": 2, "validate_every": 2, "population": 64}
    run = evolve(hover(), "whole", **aim, generations=100)
    reached = [row["validation"] >= 15 for row in run.journal.history()[1::2]]
    assert reached[-3:] == [False, True, True]
    evolve(out="halves", **aim, generations=run["generations"] - 1)
    assert evolve(out="halves", **aim, generations=100)["champion"] == run["champion"]


@pytest.mark.parametrize("folder", ["experiments", "bodies", "studies"])
def test_new_copies_whatever_ships(folder):
    for name, path in shipped(folder).items():
        assert (
            critterlab.new(f"my-{name}", f"{folder}/{name}").path.read_bytes() == path.read_bytes()
        )


def test_new_overwrites_nothing_and_takes_any_sound_name(cli):
    assert cli("new", "toad", "--from", "Frog").returncode == 0
    assert Experiment.load("toad.toml").table == Experiment.load("frog").table
    assert "exists" in cli("new", "toad", "--from", "flappy").stderr
    assert "Did you mean 'frog'?" in cli("new", "x", "--from", "frgo").stderr
    assert cli("new", "a'b").returncode == 2
    for name in ("state", "box", "2d", "my world.py", "none", "typing"):
        assert Experiment.load(critterlab.new(name).path).world.thrust == 20


def test_a_subclass_of_a_shipped_world_still_takes_a_body_file(examples):
    Path("mine.py").write_text(
        "from critterlab.worlds.walker import Walker\nclass Mine(Walker):\n    steps: int = 9"
    )
    experiment = Experiment.load("mine.py").changed({"body": examples / "quadruped.toml"})
    assert "forearm" in experiment.world.body.parts
