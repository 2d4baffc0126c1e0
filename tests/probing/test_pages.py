from dataclasses import replace

import numpy as np
import pytest

import critterlab
from critterlab.lab.side_by_side import seed_pages
from critterlab.site.build import build_site
from critterlab.site.inspection.dream import steering_verdict
from critterlab.site.install import install

STILL = {"reduced_motion": "reduce"}


def site_of(page, folder):
    install(build_site([page]), folder)
    return folder


def data(page, name, key):
    widget = page.locator(f"#{name} .widget")
    widget.scroll_into_view_if_needed()
    page.wait_for_function("([it, key]) => it.dataset[key]", arg=[widget.element_handle(), key])
    return widget.get_attribute(f"data-{key}")


def changed(page, name, key, act):
    before = data(page, name, key)
    act()
    page.wait_for_selector(f'#{name} .widget:not([data-{key}="{before}"])')
    return np.array(data(page, name, key).split(","), float)


def test_inside_a_flock(visit, accessible, flocks, tmp_path):
    found = critterlab.inspect(flocks[0])
    page = visit(site_of(flocks[0].page(), tmp_path / "site"), width=390, **STILL)
    assert data(page, "inside-check", "interventions") == "match"

    best = np.array(data(page, "probe-rings", "misses").split(","), float)
    site = page.locator("#probe-rings select")
    blind = changed(page, "probe-rings", "misses", lambda: site.select_option("embedding"))
    assert best.sum() < blind.sum()

    deafen = page.locator("#deafen")
    assert "heading together is" not in deafen.inner_text()
    deafen.get_by_role("button", name="Round 2").click()
    assert f"{found['deaf'][2]['heading']:.2f} with round 2 deaf" in deafen.inner_text()
    kept = f"{found['deaf'][2]['kept']['alignment']:z.0%}"
    deafen.locator(".bars b").nth(1).get_by_text(kept, exact=True).wait_for()

    scrubber = page.locator("#scrubber input[type=range]")
    assert changed(page, "scrubber", "step", lambda: scrubber.press("End")) == [300]
    accessible(page)


def test_the_slider_steers_the_dream_as_torch_does(visit, accessible, dream, tmp_path):
    exhibit = critterlab.inspect(dream).found["exhibit"]
    page = visit(site_of(dream.page(), tmp_path / "site"), width=390, **STILL)
    assert data(page, "inside-check", "interventions") == "match"
    figure = page.locator("#steer")
    changed(page, "steer", "dreamed", lambda: figure.locator("select").first.select_option(index=1))
    slider = figure.locator("input[type=range]")
    rising = changed(page, "steer", "dreamed", lambda: slider.press("Home"))
    falling = changed(page, "steer", "dreamed", lambda: slider.press("End"))
    assert falling[:-1].tolist() == [call["inputs"]["frame"][0] for call in exhibit["calls"]]
    assert rising[-1] < falling[-1]
    accessible(page)


def test_the_check_fails_when_an_intervention_is_left_out(visit, flocks, tmp_path):
    inside = flocks[0].inside
    inside.found["exhibit"]["calls"][1]["inputs"].pop("deaf")
    whole = inside.added_to(flocks[0].story.page())
    page = replace(whole, blocks=[whole.figures["inside-check"]])
    assert (
        data(visit(site_of(page, tmp_path / "site")), "inside-check", "interventions") == "mismatch"
    )


def test_seeds_stand_side_by_side(visit, accessible, flocks, dream, flock_study, tmp_path):
    assert seed_pages([flocks[0], flocks[0], dream, flock_study]) == []
    (together,) = seed_pages([dream, *flocks[::-1]])
    page = visit(site_of(together, tmp_path / "site"), width=390, **STILL)
    assert page.locator("#deafen .sky-title").all_inner_texts() == ["Seed 0", "Seed 1"]
    accessible(page)
    assert set(together.figures) < set(flock_study.page().figures)


@pytest.mark.parametrize(
    ("first", "whole", "told"),
    [(1, 0.9, "is carried forward"), (0.9, 0.14, "not carried"), (0.02, 0.02, "does not show")],
)
def test_one_moved_frame_is_not_called_an_arc(first, whole, told):
    once = {"effect": whole, "effect_by_step": [first, *[whole] * 9]}
    assert told in steering_verdict(once, {"effect": 0.9, "control_effect": 0})
