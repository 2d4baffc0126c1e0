"""The flock's page, in a real browser."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import critterlab
from critterlab.site.flock.page import flight_verdict

PICTURE = "canvas => canvas.toDataURL()"


@pytest.fixture(scope="module")
def site(tmp_path_factory, flock_run):
    return critterlab.publish(flock_run, out=tmp_path_factory.mktemp("site")).path


@pytest.fixture
def page(site, visit):
    """With reduced motion, so every figure waits at its start."""
    return visit(site, reduced_motion="reduce")


def changes(canvas, act):
    before = canvas.evaluate(PICTURE)
    act()
    canvas.page.wait_for_function(
        "([canvas, before]) => canvas.toDataURL() !== before", arg=[canvas.element_handle(), before]
    )


def test_the_browser_matches_training_and_fits_a_phone(site, visit, accessible):
    page = visit(site, width=390, reduced_motion="reduce")
    expect(page.locator("[data-parity]")).to_have_attribute("data-parity", "match")
    accessible(page)


@pytest.mark.parametrize("recording", ["frames", "guesses"])
def test_one_wrong_number_is_a_mismatch(site, visit, recording):
    (path,) = Path(shutil.copytree(site, "site")).glob(f"assets/*-{recording}.bin")
    numbers = np.fromfile(path, "<f4")
    numbers[-1] += 1e-3
    numbers.tofile(path)
    check = visit(Path("site"), reduced_motion="reduce").locator("[data-parity]")
    expect(check).to_have_attribute("data-parity", "mismatch")


def test_every_control_of_the_twins_does_what_it_says(page, flock_run):
    twins, sky = page.locator("#twins"), flock_run.family.sky
    ruled, flown, _, _, heard, state, *_ = twins.locator("canvas").all()
    twins.get_by_role("slider", name="Birds").fill("50")
    twins.get_by_role("button", name="New start").click()
    start = sky.begin(np.uint32([1]), 50)
    heading = f"{sky.formation(start).heading[0]:.2f}"
    expect(twins.locator(".sky b")).to_have_text([heading, heading])

    x, y = start[0, 7, :2] / 100 * flown.bounding_box()["width"]
    changes(state, lambda: flown.click(position={"x": float(x), "y": float(y)}))
    seventh = state.evaluate(PICTURE)
    changes(state, lambda: twins.get_by_role("button", name="Next bird").click())
    changes(state, lambda: ruled.click(position={"x": float(x), "y": float(y)}))
    assert state.evaluate(PICTURE) == seventh
    changes(heard, lambda: twins.get_by_label("Attention of").select_option("head 2"))
    changes(ruled, twins.get_by_label("guess rings").uncheck)

    # The switch scatters the simulator's flock. The model never hears of it.
    twins.get_by_role("slider", name="Birds").fill("12")
    twins.get_by_label("alignment").uncheck()
    twins.get_by_label("Speed").select_option("4×")
    twins.get_by_role("button", name="Play").click()
    page.wait_for_function("document.querySelector('critter-flock-twins').dataset.tick > 400")
    simulator, model = map(float, twins.locator(".sky b").all_inner_texts())
    assert simulator < 0.6
    assert model > 0.8


def test_a_strength_moves_the_simulators_arrows(page):
    rules = page.locator("#rules")
    expect(rules.locator(".sky b")).not_to_be_empty()
    changes(rules.locator("canvas"), lambda: rules.get_by_label("cohesion strength").fill("1.5"))


def test_a_click_sends_the_falcon_through_the_large_flock(page):
    canvas = page.locator("#murmuration canvas")
    ink_in_the_corner = """() => {
      const context = document.querySelector('#murmuration canvas').getContext('2d');
      return context.getImageData(780, 10, 100, 60).data.some((value, i) => i % 4 == 3 && value);
    }"""
    assert not page.evaluate(ink_in_the_corner)
    canvas.click(position={"x": 830, "y": 40})
    page.wait_for_function(ink_in_the_corner)


def test_the_large_flock_needs_no_torch():
    code = "import sys, critterlab.site.flock.live as m; m.large_flock(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "critterlab.worlds.murmuration" in modules
    assert "torch" not in modules


def test_a_tidy_flock_at_twice_the_speed_is_not_called_good():
    simulator = {"heading": 0.98, "speed": 1.0, "spacing": 8.0}

    def verdict(**model):
        return flight_verdict([{"birds": 50, "simulator": simulator, "model": simulator | model}])

    assert verdict(speed=1.05).startswith("It does")
    assert verdict(speed=2.0) == verdict(speed=None)
    assert "off in speed with 50 birds" in verdict(speed=2.0)
