import json
import shutil
import threading
import time
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

import critterlab
from critterlab import CritterlabError
from critterlab.lab import study_jobs
from critterlab.settings import SHIPPED, read_toml, shipped
from critterlab.studies.pool import attempt

STUDY = """
description = "Does <b>gravity</b> matter?"
experiment = "frog-e5"
seeds = 5
[settings]
generations = 3
population = 8
validation_courses = 4
holdout_courses = 4
[grid]
gravity = [10, 3]
"""
TINY = {"generations": 2, "population": 6, "validation_courses": 2, "holdout_courses": 2}


def written(text, name="study.toml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.fixture(scope="module")
def gravity(tmp_path_factory):
    """A finished study, from real worker processes. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("study")
    file = written(STUDY, folder / "gravity.toml")
    return critterlab.study(file, out=folder / "run", threads=2, quiet=True)


@pytest.fixture
def jobs_done(monkeypatch):
    """Runs jobs in this process, whose kernels are compiled already, and lists them."""
    done = []

    def here(function, jobs, _processes):
        for job in jobs:
            done.append(job)
            yield job, attempt(function, job)

    monkeypatch.setattr("critterlab.lab.study.run_locally", here)
    return done


def test_each_value_is_that_of_the_run_by_itself(gravity):
    settings = read_toml(gravity.path.parent / "gravity.toml")["settings"] | {"gravity": 3}
    alone = critterlab.evolve("frog-e5", seed=4, settings=settings, quiet=True)
    earth, moon = gravity["conditions"]
    assert (earth["name"], moon["name"]) == ("gravity=10", "gravity=3")
    assert moon["values"][4] == alone["holdout"]["distance"]
    assert len(set(earth["values"] + moon["values"])) == 10
    assert moon["interval"][0] <= moon["iqm"] <= moon["interval"][1]
    last_run = (gravity.path / "seeds.csv").read_text().split(",")[-1].strip()
    assert critterlab.open_run(gravity.path / last_run)["champion"] == alone["champion"]


def test_it_resumes_extends_and_changes_measures_with_no_job_done_twice(gravity, jobs_done):
    shutil.copytree(gravity.path, "moved")
    next(Path("moved/jobs").glob("*seed-2.json")).unlink()
    assert "Unfinished: 9 of 10" in str(critterlab.open_run("moved"))
    more = critterlab.study(written(STUDY), out="moved", seeds=6)
    assert [job.seed for job in jobs_done] == [2, 5, 5]
    assert more["conditions"][0]["values"][:5] == gravity["conditions"][0]["values"]
    work = critterlab.study(written('measures = ["holdout.work"]' + STUDY), out="moved", seeds=6)
    assert (work["measure"], len(jobs_done)) == ("holdout.work", 3)
    with pytest.raises(CritterlabError, match="cannot be resumed"):
        critterlab.study("study.toml", out="moved", seeds=6, settings={"friction": 0.5})


def test_another_studys_jobs_are_reused(gravity, jobs_done):
    wider = critterlab.study(written(STUDY.replace("3]", "3, 5]")), seeds=2, reuse=[gravity.path])
    assert {job.condition.table["world"]["gravity"] for job in jobs_done} == {5}
    assert wider["conditions"][1]["values"] == gravity["conditions"][1]["values"][:2]


def test_a_failed_job_is_reported_and_then_tried_again(gravity, jobs_done, monkeypatch):
    real = study_jobs._run
    with monkeypatch.context() as patch:
        patch.setattr(study_jobs, "_run", lambda job, out: real(job, out) if job.seed else 1 / 0)
        with pytest.raises(CritterlabError, match=r"Every job failed.*ZeroDivision"):
            critterlab.study(written(STUDY), seeds=1)
        run = critterlab.study("study.toml", seeds=2)
    assert run["conditions"][0]["values"] == [None, gravity["conditions"][0]["values"][1]]
    assert "Failed: 'gravity=3', seed 0. ZeroDivisionError" in str(run)
    jobs_done.clear()
    assert critterlab.study("study.toml", seeds=2)["failures"] == []
    assert [job.seed for job in jobs_done] == [0, 0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("gravity = [", "gravty = [", "Did you mean 'gravity'"),
        ("[10, 3]", "[10, -3]", "'gravity=-3'.*must be at least 0"),
        ("[10, 3]", "10", "Give a list"),
        ("[10, 3]", "[10, 10]", "twice"),
        ("[10, 3]", "[1]\n" + "".join(f"k{n} = [1, 2]\n" for n in range(40)), "limit is 200"),
        ("seeds = 5", "seeds = 1000000000", "must be at most 1000"),
        ("seeds = 5", "seedz = 5", "Did you mean 'seeds'"),
        ("gravity = [", "seed = [", "Use --seeds"),
        ("gravity = [10, 3]", "elites = [2, 9]", "must be above strategy.elites"),
        ("gravity = [10, 3]", 'strategy = ["genetic", "antithetic"]', "budget="),
        ("seeds = 5", 'measures = ["holdout.score"]', "is a score"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_study_is_refused_before_any_job(old, new, message, jobs_done):
    with pytest.raises(CritterlabError, match=message):
        critterlab.study(written(STUDY.replace(old, new)))
    assert not jobs_done
    assert not Path("runs").exists()


def test_a_misspelt_measure_costs_one_job(jobs_done):
    with pytest.raises(CritterlabError, match=r"Did you mean 'holdout\.distance'"):
        critterlab.study(written('measures = ["holdout.distanse"]' + STUDY))
    assert len(jobs_done) == 1


def test_strategies_spend_the_same_budget(jobs_done):
    text = STUDY.replace("generations = 3", "budget = 150000")
    text = text.replace("gravity = [10, 3]", 'strategy = ["genetic", "antithetic"]')
    rows = critterlab.study(written(text), seeds=1)["conditions"]
    assert all(0 <= row["measures"]["steps"]["iqm"] - 150_000 < 8 * 3 * 600 for row in rows)
    cut_short = critterlab.study("study.toml", seeds=1, settings={"generations": 2})
    assert "ran out of generations" in str(cut_short)


def test_one_experiment_from_the_command_line(cli, jobs_done):
    changes = [part for key, value in TINY.items() for part in ("--set", f"{key}={value}")]
    done = cli("study", "frog-e5", "--seeds", 2, "--seed", 7, *changes, "--json")
    [row] = json.loads(done.stdout)["conditions"]
    assert (row["name"], [job.seed for job in jobs_done]) == ("frog-e5", [7, 8])
    assert row["iqm"] == pytest.approx(sum(row["values"]) / 2)
    assert "Did you mean 'frog-stall'" in cli("study", "frog-stal").stderr


@pytest.mark.parametrize(
    "name", [name for name, path in shipped("studies").items() if "command" not in read_toml(path)]
)
def test_every_shipped_study_runs(name, jobs_done):
    run = critterlab.study(name, seeds=1, settings=TINY)
    assert run["failures"] == []
    assert len(run["conditions"]) > 1
    for row in run["conditions"]:
        assert all(sample["values"][0] is not None for sample in row["measures"].values())


def test_dask_gives_the_same_table_though_a_worker_is_killed(gravity):
    """The body file is deleted too, so it must have travelled with the jobs."""
    body = Path(written((SHIPPED / "bodies/frog.toml").read_text(), "mine/body.toml"))
    file = written(STUDY.replace("[grid]", 'body = "body.toml"\n[grid]'), "mine/study.toml")
    killed = []

    def sabotage(client):
        while not any(client.processing().values()):
            time.sleep(0.01)
        body.unlink()
        busy = next(worker for worker, tasks in client.processing().items() if tasks)
        killed.append(next(n.pid for n in cluster.workers.values() if n.worker_address == busy))
        psutil.Process(killed[0]).kill()

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        saboteur = threading.Thread(target=sabotage, args=[client], daemon=True)
        saboteur.start()
        run = critterlab.study(file, scheduler=cluster.scheduler_address, quiet=True)
        saboteur.join(60)
    assert killed
    assert run["conditions"] == gravity["conditions"]
    assert all(critterlab.open_run(each).finished for each in (run.path / "runs").iterdir())


@pytest.mark.parametrize("width", [1280, 390])
def test_the_page_shows_every_seed(gravity, visit, accessible, width):
    page = visit(critterlab.publish(gravity).path, width=width)
    assert page.locator("#holdout-distance svg:visible .mark-symbol path").count() == 10
    assert page.locator(".lede").inner_text() == "Does <b>gravity</b> matter?"
    accessible(page)
    again = critterlab.study(written(page.locator("pre").text_content()), reuse=[gravity.path])
    assert again["conditions"] == gravity["conditions"]
