"""The relational transformer, its data and its audit."""

import json

import numpy as np
import onnxruntime
import pytest
import torch

import critterlab
from critterlab.lab.experiment import Experiment
from critterlab.lab.families import family_of, for_learning
from critterlab.models.flock import audit
from critterlab.models.flock.moments import change
from critterlab.models.sites import Sites
from critterlab.worlds.courses import Split
from critterlab.worlds.swarm.sky import STATE


def family(target="flock", **settings):
    return family_of(for_learning(Experiment.load(target), {"clips": 4, **settings}), 1)


def scrambled(**settings):
    """A new model's last layer is zero, so it would pass any test of what changes nothing."""
    model, random = family(**settings).untrained().requires_grad_(False), torch.Generator()
    for weight in model.parameters():
        weight.add_(0.1 * torch.randn(weight.shape, generator=random))
    return model


def some_birds(count=12):
    return torch.tensor(family().sky.begin(Split.HOLDOUT.courses(3), count)[..., STATE])


@pytest.mark.parametrize("positions", ["bumps", "mlp", "absolute"])
def test_renumbering_and_shifting_change_no_prediction(positions):
    model, birds = scrambled(positions=positions), some_birds()
    guesses, order = model(birds), np.random.default_rng(0).permutation(12)
    assert guesses.std() > 0.01
    torch.testing.assert_close(model(birds[:, order]), guesses[:, order], atol=1e-5, rtol=0)
    birds[..., :2] = (birds[..., :2] + torch.tensor([61.5, 17.25])) % 100
    assert torch.allclose(model(birds), guesses, atol=1e-5) == (positions != "absolute")


@pytest.mark.parametrize("positions", ["bumps", "mlp"])
def test_a_deaf_round_hears_no_other_bird(positions):
    model, birds = scrambled(positions=positions), some_birds()
    alone = model(birds[:, :1])
    torch.testing.assert_close(model(birds, torch.ones(2))[:, :1], alone)
    sites = Sites(record=["blocks.0.pattern", "blocks.1.pattern"])
    assert not torch.allclose(model(birds, torch.tensor([0.0, 1.0]), sites)[:, :1], alone)
    first, second = (each[0, :, 0] for each in sites.recorded.values())
    assert torch.equal(second, torch.eye(12))
    assert not torch.equal(first, second)


def test_every_site_can_change_the_answer():
    model, birds = scrambled(), some_birds()
    for name in model.site_names:
        assert not torch.allclose(model(birds, sites=Sites(edits={name: torch.neg})), model(birds))


def test_classic_is_the_write_ups_size():
    weights = sum(each.numel() for each in family("flock-classic").untrained().parameters())
    assert weights == 414_602


def test_turned_and_jolted_moments_still_obey_the_simulator():
    watching = family(batch=256)
    batch, sky = watching.batch(0, np.random.default_rng(0)), watching.sky
    flocks = sky.place(batch["birds"])
    np.testing.assert_allclose(batch["changes"], change(sky, flocks, sky.fly(flocks, 1)), atol=1e-4)
    assert len(np.unique(np.sign(batch["birds"][:, 0, :2]), axis=0)) == 4
    assert np.linalg.norm(batch["birds"][..., 2:], axis=-1).min() < 0.99


def test_calm_only_data_has_none_of_the_early_swerves():
    def spread(skip):
        batch = family(skip=skip, gusts=0, batch=256).batch(0, np.random.default_rng(0))
        return batch["changes"].std()

    assert spread(0.5) < spread(0) / 2


def test_the_audit_passes_the_simulator_and_fails_a_model_that_coasts():
    sky, courses = family().sky, Split.HOLDOUT.courses(8)

    def oracle(birds):
        flocks = sky.place(birds)
        return change(sky, flocks, sky.fly(flocks, 1))

    def coasting(birds):
        return np.zeros_like(birds[..., :2])

    assert audit.drift(sky, oracle, courses) < 1e-3
    assert audit.drift(sky, coasting, courses) > 0.5
    good, bad = (audit.free_flight(sky, pilot, courses, 12) for pilot in (oracle, coasting))
    assert good["model"] == pytest.approx(good["simulator"], rel=0.01)
    assert bad["model"]["heading"] < 0.5
    moments = family().moments(Split.HOLDOUT, 8, 10)
    guesses = moments.changes.copy()
    guesses[:, 5:] = 0
    scores = audit.next_move(guesses, moments)
    assert scores["calm_r2"] <= 0
    assert 0.8 < scores["r2"] < scores["early_r2"] == 1


def test_leaving_out_a_rule_costs_only_if_it_was_used():
    pushes = np.random.default_rng(0).normal(size=(20, 50, 12, 3, 2))
    costs = audit.left_out(pushes[..., 0, :] + 2 * pushes[..., 2, :], pushes, ("a", "b", "c"))
    assert costs == pytest.approx({"a": 0.2, "b": 0, "c": 0.8}, abs=0.02)


def test_a_short_run_learns_most_of_the_rules(flock_run, cli):
    assert abs(flock_run.checkpoints.history[0]["r2"]) < 0.1
    assert flock_run["holdout"]["r2"] > 0.97
    options = "--courses 20 --set alignment=false --threads 1 --json"
    changed = cli("evaluate", flock_run.path, *options.split())
    figures = json.loads(changed.stdout)
    assert figures["r2"] < 0.5
    assert [flight["birds"] for flight in figures["free_flight"]] == [12, 50]


def test_a_figure_that_was_not_finite_is_told_as_undefined(flock_run):
    assert "test R² undefined" in flock_run.family.describe(flock_run["holdout"] | {"r2": None})


def test_one_onnx_file_equals_torch_for_any_number_of_birds(flock_run):
    session = onnxruntime.InferenceSession(critterlab.export(flock_run, "onnx", "a.onnx").path)
    model = flock_run.model()
    for count, deaf in ((1, [0, 0]), (12, [1, 0]), (50, [0, 1])):
        birds, sites = some_birds(count)[:1], Sites(record=model.site_names)
        expected = {"change": model(birds, torch.tensor(deaf).float(), sites), **sites.recorded}
        found = session.run(list(expected), {"birds": birds[0].numpy(), "deaf": np.float32(deaf)})
        for ours, theirs in zip(found, expected.values(), strict=True):
            np.testing.assert_allclose(ours, theirs[0], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("setting", "cause"), [("birds=1", "from 2 to 200"), ("heads=5", "cannot share")]
)
def test_a_model_that_cannot_be_is_refused(cli, setting, cause):
    refused = cli("learn", "flock", "--set", setting)
    assert refused.returncode == 2
    assert cause in refused.stderr
