"""`evolve --inside`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import critterlab
from critterlab import CritterlabError
from critterlab.worlds.arena import KernelArena
from critterlab.worlds.brain import weight_count
from critterlab.worlds.courses import Split

SEARCH = {
    "generations": 4,
    "population": 16,
    "courses": 1,
    "finalists": 2,
    "validation_courses": 8,
    "holdout_courses": 8,
}


@pytest.fixture(scope="module")
def inside_run(dream_run, tmp_path_factory):
    out = tmp_path_factory.mktemp("runs") / "inside"
    return critterlab.evolve(inside=dream_run, out=out, settings=SEARCH, threads=1, quiet=True)


def test_brains_fare_in_a_dream_much_as_in_the_real_game(inside_run):
    size = (100, weight_count(inside_run.arena.sizes))
    brains = np.random.default_rng(0).normal(0, 1, size).astype(np.float32)
    brains[0] = np.nan
    dreamed, real = (
        arena.run(brains, Split.SHOWCASE.courses(1))["score"][:, 0]
        for arena in (inside_run.training_arena, inside_run.arena)
    )
    assert np.isnan(dreamed[0])
    assert np.median(np.abs(dreamed - real)[1:]) <= 1 < np.std(real[1:])


def test_the_real_game_chooses_nothing(dream_run, inside_run, monkeypatch):
    run = KernelArena.run

    def upside_down(*arguments):
        measures = run(*arguments)
        return {**measures, "score": -measures["score"]}

    monkeypatch.setattr(KernelArena, "run", upside_down)
    again = critterlab.evolve(inside=dream_run, settings=SEARCH, threads=1, quiet=True)
    assert again["champion"] == inside_run["champion"]
    assert again["holdout"]["score"] == -inside_run["holdout"]["score"]


def test_it_reports_both_scores_and_a_control(dream_run, inside_run, cli):
    sets = [word for key, value in SEARCH.items() for word in ("--set", f"{key}={value}")]
    ran = cli("evolve", "--inside", dream_run.path, "--temperature", 3, *sets, "--json")
    hot = json.loads(ran.stdout)
    assert hot["dream"]["temperature"] == 3
    assert hot["dream"]["steps"] != inside_run["dream"]["steps"]
    real = critterlab.evolve("arcade", settings={**SEARCH, "senses": "frames", "steps": 150})
    assert hot["control"] == real["holdout"]
    assert "In its dream, at temperature 0" in str(inside_run)


def test_a_moved_run_replays_in_the_real_game(inside_run, visit):
    moved = shutil.copytree(inside_run.path, "moved")
    assert critterlab.evaluate(moved)["score"] == inside_run["holdout"]["score"]
    page = visit(critterlab.publish(moved).path)
    assert page.get_attribute("critter-parity", "data-parity") == "match"
    assert page.get_by_text("in its dream").is_visible()
    with pytest.raises(CritterlabError, match="--inside RUN"):
        critterlab.evolve(Path(moved) / "settings.toml")


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"settings": {"gravity": 2}}, "'gravity' cannot be set inside"),
        ({"settings": {"steps": 9000}}, "at most 5,000"),
        ({"target": "frog"}, "another world"),
        ({"temperature": -1}, "temperature is -1"),
    ],
)
def test_what_a_dream_cannot_do_is_refused(dream_run, options, complaint):
    with pytest.raises(CritterlabError, match=complaint):
        critterlab.evolve(inside=dream_run, **options)


def test_only_a_dream_can_be_entered(inside_run):
    with pytest.raises(CritterlabError, match="is not a dream"):
        critterlab.evolve(inside=inside_run)
