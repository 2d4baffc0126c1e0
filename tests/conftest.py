import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import settings

import critterlab

os.environ["OMP_NUM_THREADS"] = "1"  # torch is very slow on threads that must share cores

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
AXE = Path(__file__).parents[1] / "web/node_modules/axe-core/axe.min.js"


@pytest.fixture(scope="session", autouse=True)
def _with_no_trust_and_no_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CRITTERLAB_DATA", str(tmp_path_factory.mktemp("data")))
        patch.setenv("CRITTERLAB_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs a command line in this process, and gives its exit status and output."""
    from critterlab.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["critterlab", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        return subprocess.CompletedProcess(arguments, stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def frog_run(tmp_path_factory):
    """A short, finished run. Copy it before changing it."""
    out = tmp_path_factory.mktemp("runs") / "frog"
    return critterlab.evolve("frog-e5", out=out, settings={"generations": 25}, quiet=True)


@pytest.fixture(scope="session")
def flappy_run(tmp_path_factory):
    """Long enough to complete the showcase course."""
    out = tmp_path_factory.mktemp("runs") / "flappy"
    return critterlab.evolve("flappy", out=out, settings={"generations": 100}, quiet=True)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    if (path := next(filter(None, map(shutil.which, BROWSERS)), None)) is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("Browser tests need Chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_BROWSER)


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def static_host(tmp_path_factory):
    """Copies a site to a plain static host, under a sub-path, and gives its address."""
    root = tmp_path_factory.mktemp("host")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=root))
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def host(site):
        home = Path(mkdtemp(dir=root))
        shutil.copytree(site, home / "lab")
        return f"http://127.0.0.1:{server.server_port}/{home.name}/lab/"

    yield host
    server.shutdown()


@pytest.fixture
def visit(browser, static_host):
    """Opens a site's folder or an address. A console error or an outside request fails the test."""
    faults, contexts = [], []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def open_page(site, name="", width=1280, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, **options))
        page = contexts[-1].new_page()
        page.route(lambda url: url.startswith("http") and "//127.0.0.1:" not in url, refuse)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.goto((site if isinstance(site, str) else static_host(site)) + name)
        page.wait_for_function("!document.querySelector('.widget:not([data-state=ready])')")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def accessible():
    """Asserts that a page has no sideways scroll, and no serious finding from axe-core."""

    def check(page):
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.evaluate(AXE.read_text(encoding="utf-8") + ";0")
        found = page.evaluate("axe.run()")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"][:200]) for each in serious] == []

    return check
