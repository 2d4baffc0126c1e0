"""The page of an evolution run, in a real browser."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import critterlab

PICTURE = "canvas => canvas.toDataURL()"


@pytest.fixture(scope="module")
def sites(tmp_path_factory, frog_run, flappy_run):
    runs = {"frog": frog_run, "flappy": flappy_run}
    return {
        name: critterlab.publish(run, out=tmp_path_factory.mktemp(name)).path
        for name, run in runs.items()
    }


def figure(page, name):
    found = page.locator(f"figure#{name}")
    found.scroll_into_view_if_needed()
    return found


@pytest.mark.parametrize("name", ["frog", "flappy"])
def test_the_browser_replays_training_bit_for_bit(sites, visit, name):
    check = visit(sites[name]).locator("[data-parity]")
    expect(check).to_have_attribute("data-parity", "match")
    if name == "flappy":
        expect(check).to_contain_text("20,000 steps")


def test_one_corrupt_weight_is_a_mismatch(sites, visit):
    site = Path(shutil.copytree(sites["frog"], "site"))
    for path in site.glob("assets/*-brain.json"):
        brain = json.loads(path.read_text())
        brain["layers"][0]["weights"][3][2] += 1e-3
        path.write_text(json.dumps(brain))
    expect(visit(site).locator("[data-parity]")).to_have_attribute("data-parity", "mismatch")


def test_the_champion_goes_as_far_on_any_course_as_it_does_in_python(sites, visit, frog_run):
    champion = figure(visit(sites["frog"]), "champion")
    champion.get_by_role("combobox").select_option("16×")
    champion.get_by_label("Course", exact=True).fill(str(2**30 + 7))
    metres = critterlab.evaluate(frog_run, courses=1, course_seed=7)["distance"]
    expect(champion.locator(".status")).to_contain_text(f" s: {metres:.1f} m", timeout=20_000)


def test_pause_overlays_and_settings_change_the_picture(sites, visit):
    champion = figure(visit(sites["flappy"]), "champion")
    canvas = champion.locator("canvas")

    def after(action):
        action()
        champion.page.evaluate(
            "async () => { for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame) }"
        )
        return canvas.evaluate(PICTURE)

    paused = after(champion.get_by_role("button", name="Pause").click)
    assert after(lambda: None) == paused
    seen = [
        paused,
        after(champion.get_by_label("rays").check),
        after(champion.get_by_label("hit boxes").check),
    ]
    seen.append(after(lambda: champion.get_by_label("gap").fill("120")))
    assert len(set(seen)) == 4


def test_the_brain_view_moves(sites, visit):
    mind = figure(visit(sites["flappy"]), "brain").locator(".mind")
    first = mind.evaluate(PICTURE)
    mind.page.wait_for_function(
        "([canvas, first]) => canvas.toDataURL() !== first", arg=[mind.element_handle(), first]
    )


def test_a_generation_flies_until_its_last_bird_dies(sites, visit, flappy_run):
    crowd = figure(visit(sites["flappy"]), "crowd")
    crowd.get_by_role("combobox").select_option("16×")
    expect(crowd).to_contain_text("The last of generation 1 crashed at", timeout=20_000)
    expect(crowd.locator(".aftermath canvas")).to_be_visible()
    crowd.locator("[type=range]").first.press("End")
    expect(crowd.locator(".value").first).to_have_text(str(flappy_run["generations"]))
    crowd.get_by_role("button", name="Pause").click()
    crowd.get_by_role("button", name="Restart").click()
    expect(crowd).to_contain_text("24 alive")


@pytest.mark.parametrize("by", ["key", "touch"])
def test_a_person_flies_beside_the_champion(visit, flappy_run, by):
    with critterlab.play(flappy_run, browser=False) as server:
        page = visit(server.url, has_touch=True)
        expect(page.locator(".status")).to_have_text("Press to start")
        page.keyboard.press("Space") if by == "key" else page.locator("canvas").tap()
        expect(page.locator(".status")).to_contain_text("You: crashed", timeout=30_000)
        expect(page.locator(".status")).to_contain_text("Champion: ")


@pytest.mark.parametrize(
    ("name", "width", "scheme"), [("frog", 390, "dark"), ("flappy", 1280, "light")]
)
def test_the_page_is_accessible(sites, visit, accessible, name, width, scheme):
    accessible(visit(sites[name], width=width, color_scheme=scheme, reduced_motion="reduce"))


def test_opened_from_disk_it_says_which_command_to_run(sites, browser):
    with browser.new_page() as page:
        page.goto((sites["frog"] / "index.html").as_uri())
        expect(page.get_by_text("critterlab show .")).to_be_visible()
