"""The demo, with every run cut down to a few seconds, in a real browser."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

import critterlab
from critterlab.lab import demo as demo_module
from critterlab.site.server import Server

EVOLVE = {"generations": 4, "population": 8, "validation_courses": 4, "holdout_courses": 4}
LEARN = {
    "arcade": {"updates": 20, "batch": 128, "width": 16, "layers": 1, "context": 8, "steps": 80,
               "checkpoints": 2, "holdout_episodes": 8},
    "flock": {"updates": 20, "clips": 16, "checkpoints": 2, "flights": 1},
}  # fmt: skip
PAGES = ["index", "flappy", "the-frog", "the-dream", "the-flock"]


def cut_down(patch):
    real = SimpleNamespace(
        **{name: getattr(critterlab, name) for name in ("evolve", "learn", "study", "inspect")}
    )
    patch.setattr(demo_module, "_FIRST_LOOK", 2)

    def evolve(target, settings=None, **options):
        return real.evolve(target, settings=EVOLVE | (settings or {}), **options)

    def learn(target, **options):
        return real.learn(target, settings=LEARN[target], threads=1, **options)

    def study(target, **options):
        return real.study(target, settings=EVOLVE | {"generations": 1}, seeds=1, **options)

    def inspect(run, **options):
        return real.inspect(run, threads=1, **options)

    for small in (evolve, learn, study, inspect):
        patch.setattr(critterlab, small.__name__, small)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        cut_down(patch)
        return critterlab.demo(out=tmp_path_factory.mktemp("demo"), show=False, quiet=True).path


def operate(control):
    kind = control.evaluate("control => control.type")
    if kind == "range":
        control.press("ArrowRight")
    elif kind == "number":
        control.fill("3")
    elif kind == "select-one":
        control.select_option(index=0)
    else:
        control.press("Space")


@pytest.mark.parametrize("name", PAGES)
def test_each_page_is_accessible_and_every_control_works_by_keyboard(site, visit, accessible, name):
    accessible(visit(site, f"{name}.html", width=390, color_scheme="dark", reduced_motion="reduce"))
    page = visit(site, f"{name}.html", reduced_motion="reduce")
    accessible(page)
    assert page.locator("figure").count() == page.locator("figure .evidence").count()
    for control in page.locator("figure :is(button, select, input:not([type=file])):visible").all():
        operate(control)
    assert page.locator("[data-state=failed], [data-parity=mismatch]").count() == 0
    assert "?" in page.url


def test_only_a_models_page_loads_the_runtime(site, visit):
    def loads_it(name):
        fetched = visit(site, name).evaluate(
            "performance.getEntriesByType('resource').map(e => e.name)"
        )
        return any(url.endswith("ort.wasm") for url in fetched)

    assert [loads_it(name) for name in ("index.html", "the-flock.html")] == [False, True]


def test_the_front_page_leads_to_each_chapter_and_quotes_its_run(site, visit):
    cards = visit(site).locator(".contents li")
    assert cards.get_by_role("link").evaluate_all(
        "all => all.map(a => a.getAttribute('href'))"
    ) == [f"{name}.html" for name in PAGES[1:]]
    metres = critterlab.open_run(site.parent / "runs/frog")["holdout"]["distance"]
    expect(cards.nth(1)).to_contain_text(f"{metres:.1f} m")


def test_the_site_opens_on_a_young_frog_and_the_demo_then_resumes(monkeypatch):
    cut_down(monkeypatch)

    def interrupted(_site):
        raise KeyboardInterrupt

    monkeypatch.setattr(critterlab, "show", interrupted)
    with pytest.raises(KeyboardInterrupt):
        critterlab.demo(out="demo", quiet=True)
    front = Path("demo/site/index.html").read_text(encoding="utf-8")
    assert ("<critter-creature" in front, front.count("Still to be trained")) == (True, 3)
    assert critterlab.open_run("demo/runs/frog")["generations"] == 2

    monkeypatch.setattr(critterlab, "show", lambda _site: Server(dict, str))
    monkeypatch.setattr(Server, "wait", lambda _server: None)
    critterlab.demo("frog", out="demo", quiet=True)
    assert critterlab.open_run("demo/runs/frog")["generations"] == 4


def test_one_chapter_in_full_gains_its_studies(site, monkeypatch, visit):
    cut_down(monkeypatch)
    shutil.copytree(site.parent / "runs", "demo/runs")
    page = visit(critterlab.demo("flappy", out="demo", show=False, full=True, quiet=True).path)
    expect(page.locator("#flappy-rays svg:visible")).to_be_visible()
    page.get_by_role("link", name="The table, and the verdicts").first.click()
    expect(page.locator("h1")).to_have_text("flappy-handicaps")
