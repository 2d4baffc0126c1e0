import pytest

import critterlab


@pytest.fixture(scope="session")
def flock_run(tmp_path_factory):
    """A short run, which has learned most of the rules."""
    settings = {"updates": 500, "clips": 128, "checkpoints": 1, "flights": 1}
    out = tmp_path_factory.mktemp("runs") / "flock"
    return critterlab.learn("flock", out=out, settings=settings, threads=1, quiet=True)
