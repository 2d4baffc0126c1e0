"""The ONNX step, and the page that runs it."""

import shutil
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch

import critterlab
from critterlab.models.dream.step import OUTPUTS, Step


@pytest.fixture(scope="module")
def site(dream_run, tmp_path_factory):
    return critterlab.publish(dream_run, out=tmp_path_factory.mktemp("site")).path


def wait_for_frame(page, frame):
    page.wait_for_function(f"document.querySelector('critter-dream').dataset.frame >= {frame}")


def test_onnx_equals_torch_over_a_whole_steered_rollout(dream_run):
    critterlab.export(dream_run.path, "onnx", out="dream.onnx")
    assert str(Path(critterlab.__file__).parent).encode() not in Path("dream.onnx").read_bytes()
    session = onnxruntime.InferenceSession("dream.onnx")
    step, random = Step(dream_run.model(), [1]), np.random.default_rng(0)
    ours = {name: each.numpy() for name, each in step.blank_inputs().items()}
    ours["frame"][:], ours["temperature"][:] = (64, 72, 40), 0.7
    theirs, gaps = dict(ours), set()
    for age in range(300):
        shared = {
            "age": [age],
            "levels": [ours["frame"][0] > ours["frame"][2] + 20],
            "noise": random.random(4),
            "steering": random.normal(0, 0.02, ours["steering"].shape),
        }
        for inputs in (ours, theirs):
            inputs.update({name: np.float32(each) for name, each in shared.items()})
        expected = [each.numpy() for each in step(*map(torch.tensor, ours.values()))]
        found = session.run(OUTPUTS, theirs)
        for got, wanted in zip(found, expected, strict=True):
            np.testing.assert_allclose(got, wanted, atol=1e-4, rtol=0)
        for inputs, outputs in ((ours, expected), (theirs, found)):
            inputs.update(frame=outputs[0][:-1], cache=outputs[-1])
        gaps.add(ours["frame"][2])
    assert len(gaps) > 3


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_the_page_matches_torch_and_is_accessible(site, visit, accessible, width, scheme):
    page = visit(site, width=width, color_scheme=scheme)
    assert page.get_attribute("critter-dream-parity", "data-parity") == "match"
    accessible(page)


def test_a_person_flaps_and_hands_over_to_the_bot(site, visit):
    page = visit(site, has_touch=True)
    wait_for_frame(page, 1)
    page.keyboard.press("Space")
    page.get_by_text("You: dead at frame").wait_for()
    assert page.evaluate("document.querySelector('meter').value") > 0.5
    assert "dead" in page.inner_text(".tokens tbody tr")
    page.keyboard.press("b")
    page.get_by_text("The bot is playing").wait_for()
    page.tap("critter-dream canvas")
    page.get_by_text("You are playing").wait_for()


def test_the_page_dreams_with_the_engine_withheld(site, visit, tmp_path):
    copy = shutil.copytree(site, tmp_path / "site")
    engine = list(copy.glob("assets/*engine*"))
    for module in engine:
        module.write_bytes(b"")
    assert len(engine) == 3
    wait_for_frame(visit(copy), 30)


def test_a_wrong_recording_is_a_mismatch(site, visit, tmp_path):
    [recording] = shutil.copytree(site, tmp_path / "site").glob("assets/*dream.bin")
    numbers = np.fromfile(recording, "<f4")
    numbers[-1] += 0.001
    numbers.tofile(recording)
    page = visit(tmp_path / "site")
    assert page.get_attribute("critter-dream-parity", "data-parity") == "mismatch"
