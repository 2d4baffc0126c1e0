"""What lets a reader change a figure, pass it on, and write around it."""

import gzip
import json
import re
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

import critterlab
from critterlab import CritterlabError
from critterlab.site.markdown import Article
from critterlab.site.page import Figure, Prose, Rows

PUBLISHED = Path(__file__).parents[1] / "data/flappy_published_brain.json"
HOLDOUT = 2**30


@pytest.fixture(scope="module")
def site(tmp_path_factory, flappy_run):
    return critterlab.publish(flappy_run, out=tmp_path_factory.mktemp("site")).path


def crash_of(brain, **settings):
    """A holdout course on which a brain soon crashes, and what the page must then say."""
    for course in range(50):
        result = critterlab.evaluate(
            brain, world="flappy", courses=1, course_seed=course, settings=settings
        )
        if result["steps"] < 3000:
            return HOLDOUT + course, f"crashed at {result['steps'] / 60:.1f} s"
    raise AssertionError("it never crashes early")


def test_the_address_keeps_the_controls_and_the_embedded_figure_obeys_them(site, visit):
    page = visit(site, reduced_motion="reduce")
    crowd = page.locator("#crowd")
    crowd.get_by_label("Course", exact=True).fill("42")
    crowd.get_by_label("rays").check()
    crowd.get_by_label("Generation").and_(crowd.locator("input")).fill("9")
    crowd.get_by_role("link", name="Embed").click()
    code = crowd.get_by_label("Embed code").input_value()
    embedded = re.search(r'<iframe src="([^"]+)"', code)[1].replace("&amp;", "&")
    for address in (page.url, embedded):
        again = visit(address, reduced_motion="reduce").locator("#crowd")
        expect(again.get_by_label("Course", exact=True)).to_have_value("42")
        expect(again.get_by_label("rays")).to_be_checked()
        expect(again.locator(".value").first).to_have_text("10")
    assert again.page.locator("figure").count() == 1


def test_a_dropped_brain_flies_as_it_does_in_python(site, visit):
    course, verdict = crash_of(PUBLISHED)
    page = visit(site, f"index.champion.html?champion.course={course}&champion.speed=16×")
    drop = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "<b>mine.json"));
        const event = new DragEvent("drop", { dataTransfer, bubbles: true });
        document.querySelector("canvas").dispatchEvent(event);
    }"""
    page.evaluate(drop, PUBLISHED.read_text())
    expect(page.get_by_role("status")).to_have_text("Now running <b>mine.json.")
    expect(page.locator(".status")).to_contain_text(verdict, timeout=30_000)
    page.evaluate(drop, json.dumps({"layers": [{"weights": [[1, 2]], "bias": [0]}]}))
    expect(page.get_by_role("status")).to_contain_text("runs a 9-16-1 brain, but that is 2-1")
    page.evaluate(drop, "{}")
    expect(page.get_by_role("status")).to_contain_text("not a brain file")


@pytest.mark.parametrize("switch", ["speed-input", "sense-speed"])
def test_a_sense_switched_off_acts_as_in_python(site, visit, flappy_run, switch):
    course, verdict = crash_of(flappy_run, sense_speed=False)
    query = f"champion.course={course}&champion.speed=16×&champion.{switch}=off"
    page = visit(site, f"index.champion.html?{query}")
    page.get_by_role("button", name="Restart").click()
    expect(page.locator(".status")).to_contain_text(verdict, timeout=30_000)


def test_figures_rest_off_screen_and_under_reduced_motion(site, visit):
    progress = "id => document.querySelector(`#${id} progress`).value"
    page = visit(site)
    page.wait_for_function(f"({progress})('champion') > 20")
    assert page.evaluate(progress, "crowd") == 0
    still = visit(site, reduced_motion="reduce")
    expect(still.locator("#champion").get_by_role("button", name="Play")).to_be_visible()
    assert still.evaluate(progress, "champion") == 0


def test_an_evolution_page_is_a_small_download(frog_run, visit):
    folder = critterlab.publish(frog_run).path
    fetched = visit(folder).evaluate("performance.getEntriesByType('resource').map(e => e.name)")
    files = {folder / url.partition("/lab/")[2] for url in fetched} | {folder / "index.html"}
    assert sum(len(gzip.compress(file.read_bytes())) for file in files) < 500_000


def test_a_users_markdown_surrounds_live_figures_and_stays_text(frog_run, visit, accessible):
    Image.new("RGB", (8, 8)).save("my pond.png")
    Path("post.md").write_text(
        '# A <script>"frog"\nIt went {{holdout.distance}} m. <script>alert(1)</script>\n'
        "{{ Champion }}\n![a pond](my%20pond.png)\n\n```\n{{champion}}\n```\n"
    )
    page = visit(critterlab.publish(frog_run, text="post.md").path, width=390)
    expect(page.locator("h1")).to_have_text('A <script>"frog"')
    sentence = f"It went {frog_run['holdout']['distance']:.4g} m. <script>alert(1)</script>"
    expect(page.get_by_text(sentence)).to_be_visible()
    expect(page.locator("pre")).to_have_text("{{champion}}")
    assert page.locator("figure").evaluate_all("all => all.map(f => f.id)") == [
        "champion",
        "parity",
    ]
    assert page.get_by_alt_text("a pond").evaluate("image => image.naturalWidth") == 8
    accessible(page)


def article(text):
    Path("post.md").write_bytes(text if isinstance(text, bytes) else text.encode())
    table = Figure("table", "", "recorded", Rows([{"a": "b"}]))
    return Article(Path("post.md"), {"table": table}, {"holdout.score": 1.5}).page()


def test_markdown_saved_by_windows_gives_the_same_page():
    clean = "# Title\n\nBefore {{holdout.score}}\n{{table}}\nAfter\n"
    assert article(clean.replace("\n", "\r\n").encode("utf-8-sig")) == article(clean)
    assert article(clean).blocks[0] == Prose("<p>Before 1.5</p>\n", [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "One\ntwo\n{{tabel}}",
            "line 3: there is no figure or number 'tabel'. Did you mean 'table'?",
        ),
        ("See {{table}}.", "needs a line of its own"),
        ("- {{table}}", "needs a line of its own"),
        ("> {{table}}", "quotation"),
        ("![](post.md)", "is not a picture"),
    ],
)
def test_a_mistake_in_markdown_is_named(text, message):
    with pytest.raises(CritterlabError, match=re.escape(message)):
        article(text)
