import pytest

import critterlab

QUIETLY = {"threads": 1, "quiet": True}


@pytest.fixture(scope="session")
def flock_study(tmp_path_factory):
    """Two short seeds, each inspected. Copy a run before changing it."""
    settings = {"updates": 300, "clips": 64, "checkpoints": 1, "flights": 1, "width": 32}
    settings |= {"birds": 6, "size": 70.0, "steps": 100}
    out = tmp_path_factory.mktemp("runs") / "study"
    return critterlab.study("flock-inside", out=out, seeds=2, settings=settings, **QUIETLY)


@pytest.fixture(scope="session")
def flocks(flock_study):
    runs = [critterlab.open_run(each.parent) for each in flock_study.path.rglob("inspection.json")]
    return sorted(runs, key=lambda run: run.family.recipe.seed)


@pytest.fixture(scope="session")
def dream(tmp_path_factory):
    """Small, with the physics roughly right, and inspected."""
    settings = {"width": 32, "layers": 2, "context": 8, "batch": 512, "checkpoints": 1}
    settings |= {"updates": 400, "steps": 100, "holdout_episodes": 8}
    out = tmp_path_factory.mktemp("runs") / "dream"
    run = critterlab.learn("arcade", out=out, settings=settings, **QUIETLY)
    critterlab.inspect(run, checkpoints=2, **QUIETLY)
    return run
