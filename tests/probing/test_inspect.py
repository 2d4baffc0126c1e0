import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

import critterlab
from critterlab import CritterlabError
from critterlab.lab.run import Trial
from critterlab.models.flock.moments import change
from critterlab.probing import verdicts
from critterlab.probing.inspection import Inspector
from critterlab.worlds.courses import Split
from critterlab.worlds.swarm.sky import Sky

TIGHTROPE = Path(__file__).parents[1] / "least_dreamable.py"
QUICKLY = {"checkpoints": 2, "threads": 1, "quiet": True}


@pytest.fixture
def copy(dream):
    return Path(shutil.copytree(dream.path, "copy"))


def test_the_command_gives_the_contract_without_working_again(cli, flocks, monkeypatch):
    monkeypatch.delattr(Inspector, "inspect")
    found = json.loads(cli("inspect", flocks[0].path, "--json").stdout)
    assert {"variable", "site", "r2", "untrained_r2", "inputs_r2"} <= set(found["probes"][0])
    assert {"name", "variable", "effect", "control_effect"} <= set(found["interventions"][0])
    assert len(found["probes"]) == 5 * len(flocks[0].model().site_names)
    assert "alignment: readable and used" in cli("inspect", flocks[0].path).stdout


def test_a_flock_uses_alignment_and_holds_no_position(flocks):
    found = critterlab.inspect(flocks[0])
    variables, untrained = found["variables"], found["timeline"][0]
    assert variables["position"]["verdict"] == verdicts.NOT_READABLE
    assert variables["velocity"]["verdict"] == verdicts.LIKE_CONTROLS
    assert untrained["r2"]["alignment"] > 0.3
    assert {row["effect"] for row in untrained["interventions"]} == {0}
    intact, *deaf = (row["kept"]["alignment"] for row in found["deaf"])
    assert intact == pytest.approx(1, abs=0.15)
    lost = [r for r in found["interventions"] if r["variable"] == "alignment" and "round" in r]
    assert [intact - row["effect"] for row in lost] == pytest.approx(deaf, abs=1e-4)
    assert min(deaf) < 0.7


def test_sites_are_chosen_on_validation(flocks):
    probes = critterlab.inspect(flocks[0])["probes"]
    for row in (row for row in probes if row["chosen"]):
        rivals = [each for each in probes if each["variable"] == row["variable"]]
        assert row["validation_r2"] == max(each["validation_r2"] for each in rivals) != row["r2"]


def test_a_flocks_answer_is_the_simulators_with_the_rule_off(flocks):
    trial = flocks[0].subject(Trial()).trial(flocks[0].model(), Split.HOLDOUT)
    world, moves = flocks[0].family.world, []
    for sky in (Sky(world), Sky(world.model_copy(update={"cohesion": False}))):
        start = sky.place(trial.flocks.birds.numpy())
        moves.append(change(sky, start, sky.fly(start, 1)).reshape(-1, 2))
    answer = trial.answer({"cohesion": 0 * trial.variables["cohesion"]})[:, 0].numpy()
    free, agrees = trial.flocks.free.numpy(), np.abs(moves[1] - moves[0] - answer).max(1) < 1e-4
    assert 0.5 < free.mean() < 1
    assert np.isnan(answer[~free]).all()
    assert agrees[free].mean() > 0.98  # the rest reach a limit only without the rule


def test_a_dreams_answer_is_the_arc_of_physics(dream):
    trial = dream.subject(Trial()).trial(dream.model(), Split.HOLDOUT)
    assert trial.settable == ["velocity"]
    answer = trial.answer({"velocity": trial.variables["velocity"] + 4})  # one bin a frame
    assert answer[..., 0].nanmean(0).tolist() == pytest.approx(range(1, 11), abs=0.05)
    assert answer[..., 1].nansum() == 0
    assert not trial.outcome("blocks.0", torch.zeros(len(answer), 32)).any()


def test_a_dream_holds_velocity_and_so_do_its_inputs(dream):
    found = critterlab.inspect(dream)
    velocity = found["variables"]["velocity"]
    assert velocity["untrained_r2"] + 0.2 < velocity["r2"] < velocity["inputs_r2"]
    assert abs(velocity["shuffled_r2"]) < 0.02
    rows = {row["name"]: row for row in found["interventions"] if row["chosen"]}
    once, held = (rows[name]["effect_by_step"] for name in ("steer", "hold"))
    assert len(once) == 10
    assert once[0] == pytest.approx(held[0])
    assert rows["hold"]["effect"] > abs(rows["hold"]["control_effect"]) + 0.3


def test_a_narrower_question_agrees_and_leaves_the_whole_one(cli, copy):
    whole, state = (copy / "inspection.json").read_bytes(), torch.get_rng_state()
    asked = ("--site", "Blocks.1, embedding", "--variable", "VELOCITY", "--checkpoints", 2)
    narrow = json.loads(cli("inspect", copy, *asked, "--threads", 1, "--json").stdout)["probes"]
    wide = {(row["variable"], row["site"]): row for row in critterlab.inspect(copy)["probes"]}
    assert [row["site"] for row in narrow] == ["embedding", "blocks.1"]
    assert narrow[1]["r2"] == wide["velocity", "blocks.1"]["r2"]
    assert (copy / "inspection.json").read_bytes() == whole
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("--site", "blocks.9"), "no site 'blocks.9'. Choose from: embedding, blocks.0.attention,"),
        (("--variable", "speed"), "Choose from: velocity, bird_y, pipe_dx, gap_y."),
        (("--checkpoints", 1), "at least 2"),
        (("--set", "width=64"), "would not fit"),
    ],
)
def test_bad_questions_name_their_cause(cli, dream, arguments, told):
    refused = cli("inspect", dream.path, *arguments)
    assert refused.returncode == 2
    assert told in " ".join(refused.stderr.split())


def test_only_a_model_can_be_inspected(flock_study):
    with pytest.raises(CritterlabError, match="holds no model"):
        critterlab.inspect(flock_study)


def test_an_inspection_of_other_checkpoints_is_dropped_and_damage_is_named(copy):
    index = copy / "checkpoints/index.json"
    assert critterlab.open_run(copy).inside
    index.write_text(json.dumps(json.loads(index.read_text())[:-1]))
    assert critterlab.open_run(copy).inside is None
    (copy / "inspection.json").write_text("[]")
    with pytest.raises(CritterlabError, match=r"inspection\.json is damaged"):
        critterlab.inspect(copy)


def test_exported_activations_give_the_probes_score(cli, dream):
    assert cli("export", dream.path, "--as", "activations", "--out", "a.npz").returncode == 0
    arrays, velocity = dict(np.load("a.npz")), critterlab.inspect(dream)["variables"]["velocity"]
    fit, held = (arrays["split"] == name for name in ("training", "holdout"))
    assert not set(arrays["episode"][fit]) & set(arrays["episode"][~fit])
    x = np.c_[arrays[f"sites/{velocity['site']}"], np.ones(len(fit))]
    y = arrays["variables/velocity"]
    errors = x[held] @ np.linalg.lstsq(x[fit], y[fit])[0] - y[held]
    assert 1 - np.square(errors).mean() / y[held].var() == pytest.approx(velocity["r2"], abs=0.01)


def test_a_users_world_with_no_variables_is_probed_for_its_fields():
    small = {"updates": 20, "batch": 128, "width": 16, "layers": 1, "holdout_episodes": 4}
    run = critterlab.learn(TIGHTROPE, out="rope", settings=small, threads=1, quiet=True)
    found = critterlab.inspect(run, **QUICKLY)
    assert list(found["variables"]) == ["x"]
    assert found["variables"]["x"]["verdict"] == verdicts.LIKE_CONTROLS
    assert {"probes", "readable-and-used"} <= set(run.charts())
    assert "<svg" in found._repr_html_()


def test_a_study_compares_inspections(flock_study, flocks):
    row = flock_study["conditions"][0]
    assert flock_study["failures"] == []
    assert row["values"] == [run["holdout"]["r2"] for run in flocks]
    assert "deaf.2.kept.alignment" in str(flock_study)
