"""The tools on networks whose insides are known, since they were built by hand."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from critterlab.models.sites import UNTOUCHED, Sites
from critterlab.probing import verdicts
from critterlab.probing.erasure import Eraser
from critterlab.probing.inspection import Inspector
from critterlab.probing.interventions import INTERVENTIONS, at_random, shares
from critterlab.probing.ridge import PENALTIES, Ridge, Sums
from critterlab.probing.subject import Sample, Subject, Trial

ROWS, WIDTH, LAST_STEP = 2000, 24, 100
MIXING = torch.linalg.qr(torch.randn(WIDTH, WIDTH, generator=torch.Generator().manual_seed(1)))[0]


def noise(seed, *shape):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(seed))


def truth(inputs):
    """The world's answer is their sum. The first two are correlated, to mislead the tools."""
    a, b, c, d, e, f, g = inputs[:, :7].split(1, 1)
    return {"used": a * b, "present": c * d + a * b, "absent": e * f, "shown": g}


class Planted:
    """It works out `used` and `present`, but learns to answer with `used` alone."""

    site_names = ("hidden",)

    def __init__(self, step):
        self.step = step

    def hidden(self, inputs):
        known = truth(inputs)
        worked_out = torch.cat([known["used"], known["present"]], 1) * (self.step > 0)
        return torch.cat([worked_out, inputs[:, 2:]], 1) @ MIXING

    def __call__(self, inputs, sites=UNTOUCHED):
        return sites("hidden", self.hidden(inputs)) @ MIXING.T[:, :1] * self.step / LAST_STEP


class Deluded(Planted):
    def hidden(self, inputs):
        return (inputs * 1e4).sin()  # noise, to anything smooth


class Sum(Trial):
    def __init__(self, model, sample):
        self.model, self.inputs, self.episodes = model, sample.inputs, sample.episodes
        self.variables, self.settable = sample.variables, list(sample.variables)
        self.activations = {"hidden": model.hidden(self.inputs)}

    def outcome(self, site, shift):
        edited = self.model(self.inputs, Sites(edits={site: shift.add}))
        return (edited - self.model(self.inputs))[:, None]

    def answer(self, values):
        return sum(values[name] - self.variables[name] for name in values)[:, None]


class Adding(Subject):
    def sample(self, split, offset=0):
        inputs = noise(10 * offset + split, ROWS, WIDTH)

        def activations(model, _sites):
            return ({"hidden": model.hidden(some)} for some in inputs.split(700))

        everything = torch.ones(ROWS, dtype=torch.bool)
        return Sample(torch.arange(ROWS) // 20, truth(inputs), inputs, everything, activations)

    def trial(self, model, split, number=0):
        return Sum(model, self.sample(split, number))


def inspected(network):
    steps = [0, 10, 40, 60, 70, 90, LAST_STEP]
    return Inspector(Adding(), network, LAST_STEP).inspect(steps, lambda *_: None)


@pytest.fixture(scope="module")
def planted():
    return inspected(Planted)


def test_used_is_told_from_present(planted):
    assert {name: each["verdict"] for name, each in planted["variables"].items()} == {
        "used": verdicts.IS_USED,
        "present": verdicts.UNDECIDED,
        "absent": verdicts.NOT_READABLE,
        "shown": verdicts.LIKE_CONTROLS,
    }
    assert planted["variables"]["present"]["r2"] > 0.999  # so reading alone could not tell


@pytest.mark.parametrize("name", INTERVENTIONS)
def test_each_intervention_tells_them_apart(planted, name):
    rows = {row["variable"]: row for row in planted["interventions"] if row["name"] == name}
    assert rows["used"]["effect"] == pytest.approx(1, abs=0.05)
    assert rows["present"]["effect"] == pytest.approx(0, abs=0.06)
    assert rows["used"]["control_effect"] == pytest.approx(0, abs=0.15)


def test_use_is_followed_through_training(planted):
    used, present = (planted["variables"][name] for name in ("used", "present"))
    assert (used["half_used_from"], used["mostly_used_from"]) == (60, 90)
    assert present["half_used_from"] is None
    assert [round(each["r2"]["used"]) for each in planted["timeline"][:3]] == [0, 1, 1]
    steered = planted["interventions"][0]
    assert steered["late_range"] == pytest.approx([0.4, 1], abs=0.02)
    assert 0.98 < steered["fresh_range"][0] < steered["fresh_range"][1] < 1.02


def test_nothing_is_found_in_noise():
    found = inspected(Deluded)
    assert {each["verdict"] for each in found["variables"].values()} == {verdicts.NOT_READABLE}
    assert max(max(row["r2"], row["shuffled_r2"]) for row in found["probes"]) < 0.01
    assert max(abs(row["effect"]) for row in found["interventions"]) < 0.1


@given(st.integers(0, 1000), st.integers(1, 199), st.floats(0, 100))
def test_streamed_ridge_is_textbook_ridge(seed, cut, offset):
    x, z = noise(seed, 2, 200, 6) * torch.logspace(-1, 1, 6) + offset
    y, w = (each @ noise(seed + 1, 6, 2) + noise(seed + 2, 200, 2) for each in (x, z))
    fitting, other = Sums.of(x[:cut], y[:cut]) + Sums.of(x[cut:], y[cut:]), Sums.of(z, w)
    probe = Ridge(fitting, other).probe(slice(0, 2))
    x, y, z, w = (each.double().numpy() for each in (x, y, z, w))
    standard, scores = (x - x.mean(0)) / x.std(0), []
    for penalty in PENALTIES.tolist():
        weights = np.linalg.solve(standard.T @ standard + 200 * penalty * np.eye(6), standard.T @ y)
        guesses = (z - x.mean(0)) / x.std(0) @ weights + y.mean(0)
        scores.append(1 - np.square(guesses - w).mean(0).sum() / w.var(0).sum())
    assert probe.r2(other) == pytest.approx(max(scores), abs=1e-6)


def test_steady_features_read_nothing_and_steady_targets_have_no_score():
    targets = torch.cat([noise(0, 50, 1), torch.full((50, 1), 0.3)], 1)
    sums = Sums.of(torch.full((50, 3), 0.1), targets)
    moving, steady = (Ridge(sums, sums).probe(slice(i, i + 1)).r2(sums) for i in range(2))
    assert moving == pytest.approx(0)
    assert verdicts.judge(steady, {}, 1, 0)[0] == verdicts.UNDECIDED


@given(st.integers(0, 1000))
def test_erasing_leaves_nothing_to_read_and_moves_less_than_a_projection(seed):
    concept = noise(seed, 300, 2)
    x = concept @ noise(seed + 1, 2, 8) + noise(seed + 2, 300, 8) @ noise(seed + 3, 8, 8) + 5
    sums = Sums.of(x, concept)
    erased = Eraser.fit(sums, sums.covariance[:8, 8:])(x)
    before, after = ((each - each.mean(0)).T @ concept / 300 for each in (x, erased))
    assert after.abs().max() < 1e-4 < before.abs().max()
    axes = torch.linalg.qr(before)[0]
    assert (erased - x).norm() <= ((x - x.mean(0)) @ axes).norm()


def test_a_control_is_as_long_as_its_intervention_and_unrelated():
    shift = noise(3, 500, 1) * noise(4, 1, 64)
    control = at_random(shift)
    assert torch.allclose(control.norm(dim=1), shift.norm(dim=1), atol=1e-4)
    assert torch.cosine_similarity(control, shift).abs().mean() < 0.15


def test_shares_are_unclamped_and_skip_what_has_no_answer():
    a, b = noise(5, 2, 100, 1, 2)
    outcome = 1.4 * a - 0.3 * b
    outcome[:10], a[:10] = 99, torch.nan
    mix, fit = shares(outcome, [a, b])
    assert (*mix, fit) == pytest.approx((1.4, -0.3, 1))


@pytest.mark.parametrize(("effect", "control"), [(0.4, 0), (2, 0), (0.9, 0.7), (0.9, -0.7)])
def test_a_weak_wild_or_matched_effect_is_not_use(effect, control):
    assert verdicts.judge(0.9, {"inputs": 0.2}, effect, control)[0] == verdicts.UNDECIDED
