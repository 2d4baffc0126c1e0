import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from critterlab import CritterlabError
from critterlab.models.dream.dreaming import Dream, sample
from critterlab.models.dream.tokens import rows
from critterlab.models.sites import UNTOUCHED, Sites
from critterlab.worlds.courses import Split
from critterlab.worlds.playing import RealGame, blended, play, real_episodes
from critterlab.worlds.sight import Sight

COURSES = Split.SHOWCASE.courses(6)


def whole(model, episodes, sites=UNTOUCHED):
    table = {name: torch.tensor(column[None]) for name, column in rows(episodes).items()}
    return model(table["frames"], table["levels"], table["following"], table["ages"], sites)


def begin(run, courses=COURSES, model=None, **options):
    sight = run.family.sight
    return Dream(model or run.model(), sight, RealGame(sight, courses).frames, courses, **options)


def played(dream, horizon=150):
    return play(
        dream, blended(dream.sight, dream.sight.world.blend, dream.courses, horizon), horizon
    )


@pytest.fixture
def real(dream_run):
    family = dream_run.family
    return real_episodes(family.sight, family.world.blend, COURSES, 150)


@pytest.mark.parametrize("edits", [{}, {"blocks.0.attention": lambda x: x * 0.5 + 0.1}])
def test_cached_equals_uncached_over_whole_rollouts(dream_run, real, edits):
    model = dream_run.model()
    dream = Dream(model, dream_run.family.sight, real.frames[:, 0], COURSES)
    logits, activations, sizes = [], [], set()
    for step in range(150):
        sites = Sites(["blocks.1"], edits)
        dream.step(real.levels[:, step], sites, given=real.frames[:, step + 1])
        logits.append(torch.cat(dream.logits, -1))
        activations.append(sites.recorded["blocks.1"][:, 0])
        sizes.add(sum(past.numel() for past in dream.cache))
    sites = Sites(["blocks.1"], edits)
    uncached = torch.cat(whole(model, real, sites), -1)[0]
    cached = torch.stack(logits, 1)[real.lived]
    # An unlikely bin's logit runs to the hundreds, where float32 itself is that coarse.
    torch.testing.assert_close(cached, uncached, atol=1e-4, rtol=1e-5)
    slots = [slot.size for slot in model.tokeniser.dreamed]
    for ours, theirs in zip(cached.split(slots, -1), uncached.split(slots, -1), strict=True):
        assert (ours.softmax(-1) - theirs.softmax(-1)).abs().max() < 1e-4
    hidden = torch.stack(activations, 1)[real.lived]
    assert (hidden - sites.recorded["blocks.1"][0]).abs().max() < 1e-4
    assert real.steps.max() == 150
    assert len(sizes) == 1


def test_every_site_matters_and_no_edit_outlives_its_call(dream_run, real):
    model = dream_run.model()
    before = whole(model, real)[0]
    for name in model.site_names:
        assert not torch.allclose(whole(model, real, Sites(edits={name: torch.neg}))[0], before)
    assert torch.equal(whole(model, real)[0], before)
    with pytest.raises(CritterlabError, match=r"no site 'block.9'.*embedding, blocks.0.attention"):
        whole(model, real, Sites(["block.9"]))


def test_even_an_untrained_hot_model_keeps_to_its_slots(dream_run):
    dream = begin(dream_run, Split.SHOWCASE.courses(200), dream_run.model(0), temperature=5.0)
    for _ in range(10):
        statuses = dream.step(np.zeros((200, 1), np.int16))
        values = np.c_[dream.frames, statuses]
        assert (values >= 0).all()
        assert (values < [slot.size for slot in dream.model.tokeniser.dreamed]).all()
    assert len(np.unique(values[:, 0])) > 50


@given(st.lists(st.integers(-50, 50), min_size=2, unique=True), st.integers(0, 2**24 - 1))
def test_at_temperature_0_the_likeliest_is_taken_whatever_the_noise(logits, noise):
    chosen = sample(torch.tensor(logits) / 2, torch.tensor(0.0), torch.tensor(noise / 2**24), 0.0)
    assert chosen == np.argmax(logits)


def test_sampling_follows_the_odds_but_skips_the_tail():
    logits, noise = torch.tensor([0.001, 0.6, 0.1, 0.3]).log(), torch.arange(1000) / 1000
    counts = sample(logits, torch.tensor(1.0), noise, cutoff=0.005).bincount()
    assert counts.tolist() == pytest.approx([0, 600, 100, 300], abs=1)


def test_a_dream_needs_no_engine(dream_run, monkeypatch):
    expected, dream = played(begin(dream_run)), begin(dream_run)
    for name in ("reset", "step", "ended", "visible", "collides", "variables"):
        monkeypatch.setattr(type(dream.sight.world), name, None)
    monkeypatch.setattr("critterlab.worlds.simulation.Simulation._bind", None)
    assert (played(dream).frames == expected.frames).all()


def test_a_dream_does_not_depend_on_its_neighbours(dream_run):
    together, alone = played(begin(dream_run)), played(begin(dream_run, COURSES[3:4]))
    assert (steps := alone.steps[0]) == together.steps[3]
    assert (alone.frames[0, : steps + 1] == together.frames[3, : steps + 1]).all()


def test_a_branch_leaves_its_dream_alone(dream_run):
    dream, undisturbed, rest = begin(dream_run), begin(dream_run), np.zeros((6, 1), np.int16)
    for _ in range(12):
        branch = dream.branched()
        branch.step(rest + 1)
        branch.step(rest + 1)
        dream.step(rest)
        undisturbed.step(rest)
    assert torch.equal(dream.logits[0], undisturbed.logits[0])


def test_the_guard_ends_a_dream_exactly_at_its_first_collision(dream_run):
    sight: Sight = dream_run.family.sight
    episodes = played(begin(dream_run, Split.SHOWCASE.courses(50), dream_run.model(0), guard=True))
    hits = sight.collisions(episodes.frames[:, 1:]) & episodes.lived
    assert hits.any()
    assert (hits.sum(axis=1) == episodes.endings).all()
    assert (sight.collisions(episodes.last_frames) == episodes.endings).all()
