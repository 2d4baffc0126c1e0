"""Small runs of each kind, as format 1 stored them. They are never written again."""

import errno
import json
import os
import shutil
from pathlib import Path

import pytest

import critterlab
from critterlab import CritterlabError

STORED = Path(__file__).parents[1] / "data/format-1"
every_run = pytest.mark.parametrize("kind", sorted(path.name for path in STORED.iterdir()))


@pytest.fixture
def run(kind):
    return Path(shutil.copytree(STORED / kind, kind))


def read(folder):
    """All that the commands take from a run, short of its page."""
    opened = critterlab.open_run(folder)
    str(opened)
    if opened.folder.kind == "study":
        return opened.json()
    return opened.json(), critterlab.evaluate(opened, courses=2, threads=1).json()


@every_run
def test_it_opens_whole(run):
    opened = critterlab.open_run(run)
    assert (
        json.loads((run / "result.json").read_text()).items() <= json.loads(opened.json()).items()
    )
    assert opened.charts()


def test_a_stored_champion_still_scores_what_it_did():
    stored = critterlab.open_run(STORED / "evolution")
    assert critterlab.evaluate(stored)["score"] == stored["holdout"]["score"]


@every_run
def test_a_truncated_file_is_named_or_changes_nothing(run):
    whole, refusals = read(run), 0
    for path in sorted(path for path in run.rglob("*") if path.is_file()):
        data = path.read_bytes()
        path.write_bytes(data[: len(data) // 2])
        try:
            outcome = read(run)
        except CritterlabError as error:
            outcome = str(error)
            refusals += 1
        assert outcome == whole or path.name in outcome, path
        path.write_bytes(data)
    assert refusals


def test_a_full_disk_is_named_and_the_run_then_carries_on(monkeypatch):
    settings = {"generations": 3, "steps": 500, "validation_courses": 2}

    def evolve(generations):
        more = settings | {"generations": generations}
        return critterlab.evolve("flappy-classic", out="run", settings=more, quiet=True)

    def full(_file):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = evolve(3).as_json()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(CritterlabError, match="cannot be written: No space"):
            evolve(6)
    assert critterlab.open_run("run").as_json() == before
    assert not list(Path("run").rglob("*.partial"))
    assert evolve(6)["generations"] == 6
