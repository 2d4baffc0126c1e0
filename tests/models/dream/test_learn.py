"""The training loop and `learn`, through the dream."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import critterlab
from critterlab import CritterlabError
from critterlab.lab.experiment import Experiment
from critterlab.lab.families import family_of, for_learning
from critterlab.models.dream.family import DreamFamily
from critterlab.models.dream.tokens import UNGRADED
from critterlab.models.optimisers import orthogonalised
from critterlab.models.recipe import Recipe
from critterlab.worlds.registry import WORLDS


def contents(folder):
    files = (path for path in Path(folder).rglob("*.*") if path.name != "timing.json")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def family_with(**settings):
    return family_of(for_learning(Experiment.load("arcade"), {"horizon": 150, **settings}), 1)


@pytest.mark.parametrize("optimiser", ["muon", "adamw"])
def test_killed_and_resumed_it_ends_byte_for_byte_the_same(learn_briefly, monkeypatch, optimiser):
    settings = {"optimiser": optimiser, "dagger_rounds": 1, "death_data": 0.2}
    generators = torch.get_rng_state(), np.random.get_state()[1]  # noqa: NPY002
    learn_briefly("straight", **settings)
    assert torch.equal(generators[0], torch.get_rng_state())
    assert (generators[1] == np.random.get_state()[1]).all()  # noqa: NPY002
    batch = DreamFamily.batch
    for last in (5, 13):
        with monkeypatch.context() as patch:
            patch.setattr(DreamFamily, "batch", lambda *a, n=last: batch(*a) if a[1] < n else 1 / 0)
            with pytest.raises(ZeroDivisionError):
                learn_briefly("killed", **settings)
        assert not critterlab.open_run("killed").finished
    learn_briefly("killed", **settings)
    assert contents("killed") == contents("straight")


def test_checkpoints_run_from_step_0_and_validation_chooses(dream_run):
    steps = Recipe(updates=10_000).checkpoint_steps()
    assert (steps[:3], steps[-2:]) == ([0, 1, 2], [9000, 10_000])
    assert len(steps) >= 30
    history = dream_run.checkpoints.history
    assert dream_run["checkpoint"] == min(history, key=lambda row: row["loss"])
    assert dream_run.family.validate(dream_run.model(60))["loss"] == pytest.approx(
        next(row["loss"] for row in history if row["step"] == 60), rel=1e-4
    )
    with pytest.raises(CritterlabError, match="no checkpoint at step 7, only: 0, 1"):
        dream_run.model(7)


def test_a_loss_that_is_not_finite_stops_and_keeps_the_last_good_checkpoint(learn_briefly):
    with pytest.raises(CritterlabError, match=r"no longer finite.*step \d+ is kept"):
        learn_briefly("run", rate=1e30)
    assert all(
        weight.isfinite().all() for weight in critterlab.open_run("run").model().parameters()
    )


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"device": "mps" if torch.cuda.is_available() else "cuda"}, "finds no .* device"),
        ({"device": "gpu"}, "no device 'gpu'"),
        ({"heads": 5}, "5 heads cannot share"),
        ({"holdout_episodes": 100_000, "horizon": 500}, "limit is 20,000 episodes"),
        ({"updats": 5}, "Did you mean 'updates'"),
        ({"target": "frog"}, "cannot be learned"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(learn_briefly, options, complaint):
    with pytest.raises(CritterlabError, match=complaint):
        learn_briefly("run", **options)
    assert not Path("run").exists()


def test_without_torch_it_names_the_extra():
    script = "import sys; sys.modules['torch'] = None; from critterlab.cli import main; main()"
    line = [sys.executable, "-c", script, "learn", "arcade"]
    refused = subprocess.run(line, capture_output=True, text=True, check=False)
    assert refused.returncode == 2
    assert "critterlab[learn]" in refused.stderr


def test_muon_evens_out_singular_values():
    matrices = torch.randn(2, 48, 16, generator=torch.Generator().manual_seed(0)) * torch.arange(
        1, 17
    )
    values = torch.linalg.svdvals(orthogonalised(matrices))
    assert 0.6 < values.min() < values.max() < 1.25


def test_extra_data_and_extra_weight_favour_deaths():
    plain, fed, weighted = family_with(), family_with(death_data=0.5), family_with(death_weight=20)
    batch, rich = (each.batch(0, np.random.default_rng(0)) for each in (plain, fed))
    deaths = batch["targets"][..., -1].sum()
    assert rich["targets"][..., -1].sum() > 2 * deaths > 0
    model, tensors = plain.untrained(), {name: torch.tensor(each) for name, each in batch.items()}
    extra = (weighted.loss(model, tensors) - plain.loss(model, tensors)).item()
    assert extra == pytest.approx(19 * deaths * np.log(2) / plain.recipe.batch, rel=0.3)


def test_dagger_grades_only_the_status_of_the_models_own_dreams(dream_run):
    family = DreamFamily(
        dream_run.family.world, dream_run.family.recipe.model_copy(update={"dagger_rounds": 2})
    )
    family.gather(dream_run.model(), 299)
    assert not family.gathered
    family.gather(dream_run.model(), 300)
    targets, hits = (
        family.gathered["targets"],
        family.sight.collisions(family.gathered["following"]),
    )
    graded = targets[:, -1] != UNGRADED
    assert (targets[:, :-1] == UNGRADED).all()
    assert (targets[graded, -1] == hits[graded]).all()
    assert hits[graded].any()
    batch = family.batch(300, np.random.default_rng(0))
    assert (batch["targets"][..., 0] == UNGRADED).mean() == 0.25


def test_the_shipped_recipes_have_their_sizes():
    def weights(name):
        with torch.device("meta"):
            return sum(
                each.numel() for each in family_of(Experiment.load(name), 1).build().parameters()
            )

    assert weights("arcade") < 1_000_000
    assert weights("arcade-classic") == pytest.approx(11_000_000, rel=0.05)


def test_a_world_with_only_visible_fields_is_dreamed(learn_briefly, monkeypatch, visit):
    monkeypatch.setitem(WORLDS, "tightrope", "least_dreamable:Tightrope")
    Path("rope.toml").write_text('[world]\nname = "tightrope"')
    run = learn_briefly("run", "rope.toml", updates=150, layers=1, holdout_episodes=50)
    assert run["holdout"]["accuracy"] == {"x": 1, "status": 1}
    assert run["holdout"]["phantom_death_rate"] is None
    assert "cannot be checked" in str(run)
    with pytest.raises(CritterlabError, match="guard needs the world"):
        learn_briefly("guarded", "rope.toml", guard=True)
    page = visit(critterlab.publish(run).path)
    page.keyboard.down("a")
    page.get_by_text("You: fell at frame").wait_for()
