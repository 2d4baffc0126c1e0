"""The promises of a run: exact resuming, honest selection, and nothing lost."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock

import critterlab
from critterlab import CritterlabError
from critterlab.evolution.search import Search
from critterlab.evolution.strategies import STRATEGIES
from critterlab.runs import files
from critterlab.worlds.arena import KernelArena
from critterlab.worlds.courses import Split
from critterlab.worlds.flappy import Flappy

SMALL = {
    "generations": 12,
    "population": 16,
    "steps": 600,
    "validation_courses": 8,
    "validate_every": 5,
}


def evolve(out, threads=1, seed=None, start=None, **settings):
    return critterlab.evolve(
        "flappy-classic",
        out=out,
        seed=seed,
        start=start,
        settings=SMALL | settings,
        threads=threads,
        quiet=True,
    )


def contents(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {
        str(p.relative_to(folder)): p.read_bytes()
        for p in paths
        if p.name not in ("timing.json", ".lock")
    }


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_raising_generations_ends_like_a_run_never_stopped(strategy):
    evolve("stopped", generations=7, strategy=strategy)
    evolve("stopped", threads=2, strategy=strategy)
    evolve("straight", strategy=strategy)
    assert contents("stopped") == contents("straight")


class Killed(BaseException):
    pass


def test_a_kill_before_any_write_loses_nothing(monkeypatch):
    monkeypatch.setattr("critterlab.evolution.journal._VOLUME", 2)
    monkeypatch.setattr(sys.modules[critterlab.evolve.__module__], "_SAVE_EVERY", 0)
    replace, renames = files._replace, []

    def mortal(allowed):
        def rename(source, destination):
            renames.append(destination)
            if len(renames) > allowed:
                raise Killed
            replace(source, destination)

        renames.clear()
        monkeypatch.setattr(files, "_replace", rename)

    mortal(10**6)
    evolve("straight", generations=5)
    for allowed in range(len(renames)):
        mortal(allowed)
        with pytest.raises(Killed):
            evolve(f"killed-{allowed}", generations=5)
        mortal(10**6)
        evolve(f"killed-{allowed}", generations=5)
        assert contents(f"killed-{allowed}") == contents("straight")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send one process Ctrl-C")
def test_ctrl_c_saves_and_the_same_command_resumes():
    settings = SMALL | {"generations": 1_000_000}
    options = [f"--set={key}={value}" for key, value in settings.items()]
    process = subprocess.Popen(
        [sys.executable, "-m", "critterlab", "evolve", "flappy-classic", "--out", "run", *options],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),  # noqa: PLW1509
    )
    while not Path("run/checkpoint.safetensors").exists():
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    stopped = critterlab.open_run("run")
    assert not stopped.finished
    assert len(Path("run/history.csv").read_text().splitlines()) == stopped["generations"] + 1


def test_the_champion_replays_to_its_recorded_score(frog_run):
    recorded = frog_run["holdout"]
    as_run = critterlab.evaluate(frog_run.path)
    as_file = critterlab.evaluate(frog_run.path / "champion.json", world="frog-e5")
    assert recorded["score"] == as_run["score"] == as_file["score"]
    assert recorded["distance"] == as_file["distance"] > 2


def test_any_brain_file_can_start_a_run(frog_run):
    champion = frog_run.path / "champion.json"
    settings = {"generations": 1, "population": 8}
    child = critterlab.evolve("frog-e5", out="child", start=champion, settings=settings, quiet=True)
    assert child["holdout"]["score"] > 0.5 * frog_run["holdout"]["score"]


def test_selection_never_sees_a_holdout_course(monkeypatch):
    run, calls = KernelArena.run, []

    def watched(self, brains, courses):
        calls.append((Split(courses[0] >> 30), Path("a/champion.json").exists(), tuple(courses)))
        return run(self, brains, courses)

    monkeypatch.setattr(KernelArena, "run", watched)
    first = evolve("a", holdout_courses=5)
    assert all(chosen for split, chosen, _ in calls if split is Split.HOLDOUT)
    training = [courses for split, _, courses in calls if split is Split.TRAINING]
    assert len(set(training)) == len(training) == 12
    second = evolve("b", holdout_courses=300)
    assert first["champion"] == second["champion"]
    assert first["holdout"] != second["holdout"]


def test_nan_and_infinity_rank_last_and_are_counted(monkeypatch):
    def score(_world, measures):
        scores = measures["steps"].copy()
        if len(scores) == 16:
            scores[0], scores[1] = np.nan, np.inf
        return scores

    monkeypatch.setattr(Flappy, "score", score)
    run = evolve("run")
    assert run["broken_episodes"] == 2 * 12
    assert all(0 < row["best"] <= 600 for row in run.journal.history())


def test_a_generation_of_nothing_but_nan_stops_with_the_cause(monkeypatch):
    monkeypatch.setattr(Flappy, "score", lambda _world, measures: measures["steps"] * np.nan)
    with pytest.raises(CritterlabError, match="Every brain in generation 1 broke"):
        evolve("run")


def test_seed_zero_is_a_seed_and_the_global_generator_is_left_alone():
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    hashes = [
        evolve(out, seed=seed, strategy="cma")["champion"]["sha256"]
        for out, seed in zip("abc", (0, 0, 1), strict=True)
    ]
    assert hashes[0] == hashes[1] != hashes[2]
    np.testing.assert_array_equal(np.random.get_state()[1], before)  # noqa: NPY002


def test_a_finished_run_is_only_opened(monkeypatch):
    first = evolve("run").as_json()
    monkeypatch.setattr(Search, "advance", None)
    assert evolve("run").as_json() == first


def test_without_out_an_edit_starts_a_new_numbered_run():
    paths = [evolve(None, **edit).path.name for edit in ({}, {"gap": 90}, {}, {"generations": 13})]
    assert paths == [f"flappy-classic-{number}" for number in (1, 2, 1, 1)]


def test_a_runs_settings_file_repeats_it():
    first = evolve("first", seed=3, gap=95)
    assert (
        critterlab.evolve("first/settings.toml", out="again", quiet=True)["champion"]
        == first["champion"]
    )


def test_an_edited_body_is_not_resumed_and_the_run_keeps_its_own(tmp_path):
    body = Path(
        shutil.copy(Path(critterlab.__file__).parent / "shipped/bodies/frog.toml", "toad.toml")
    )
    settings = {"generations": 1, "population": 4, "finalists": 1}
    run = critterlab.evolve(body, out="run", settings=settings, quiet=True)
    body.write_text(body.read_text().replace("torque = 15", "torque = 16"))
    with pytest.raises(CritterlabError, match=r"ankle\.torque is 15\.0, not 16\.0"):
        critterlab.evolve(body, out="run", settings=settings, quiet=True)
    body.unlink()
    assert critterlab.evaluate(shutil.move("run", "moved"))["score"] == run["holdout"]["score"]


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[:-1] + b"\x55"]
)
@pytest.mark.parametrize(
    "name", ["checkpoint.safetensors", "generations/0000001.safetensors", "run.json"]
)
def test_damage_is_named_and_nothing_more_is_lost(name, damage):
    evolve("run")
    path = Path("run", name)
    path.write_bytes(damage(path.read_bytes()))
    before = contents("run")
    with pytest.raises(CritterlabError, match=f"{path.name} is damaged. Restore"):
        evolve("run")
    assert contents("run") == before


def test_deleting_a_damaged_checkpoint_rebuilds_the_run():
    evolve("run")
    before = contents("run")
    Path("run/checkpoint.safetensors").unlink()
    evolve("run")
    assert contents("run") == before


def test_a_folder_that_is_not_ours_to_write_is_left_alone():
    Path("notes").mkdir()
    Path("notes/plan.txt").write_text("mine")
    with pytest.raises(CritterlabError, match="not a run"):
        evolve("notes")
    assert [path.name for path in Path("notes").iterdir()] == ["plan.txt"]

    evolve("run")
    before = contents("run")
    with pytest.raises(CritterlabError, match="population is 16, not 18"):
        evolve("run", population=18)
    with pytest.raises(CritterlabError, match="generations is 12, not 3"):
        evolve("run", generations=3)
    with FileLock("run/.lock"), pytest.raises(CritterlabError, match="another process"):
        evolve("run", generations=20)
    assert contents("run") == before


def test_a_run_from_a_later_version_says_so():
    manifest = evolve("run").path / "run.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(CritterlabError, match="newer critterlab"):
        critterlab.open_run("run")
