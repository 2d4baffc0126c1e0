import pytest

import critterlab

SMALL = {"width": 32, "heads": 4, "context": 8, "batch": 512, "muon_rate": 0.02, "checkpoints": 3}


@pytest.fixture(scope="session")
def dream_run(tmp_path_factory):
    """A small dream that has the physics roughly right. Copy it before changing it."""
    settings = {**SMALL, "updates": 600, "steps": 150, "holdout_episodes": 100}
    out = tmp_path_factory.mktemp("runs") / "dream"
    return critterlab.learn("arcade", out=out, settings=settings, threads=1, quiet=True)


@pytest.fixture
def learn_briefly():
    def learn(out, target="arcade", device="cpu", **settings):
        brief = {**SMALL, "updates": 20, "batch": 128, "horizon": 70, "holdout_episodes": 8}
        options = {"device": device, "threads": 1, "quiet": True}
        return critterlab.learn(target, out=out, settings=brief | settings, **options)

    return learn
