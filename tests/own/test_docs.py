"""The tutorial is followed word for word, and the reference is what the code says."""

import re
import runpy
import shlex
import shutil
from pathlib import Path
from pkgutil import iter_modules
from urllib.request import urlopen

import pytest

import critterlab
from critterlab.site.server import Server

DOCS = Path(__file__).parents[2] / "docs"
SHORTER = {  # only the transformer's part is cut down
    "learn": "--set updates=20 --set checkpoints=1 --set holdout_episodes=20 --set width=16 "
    "--set layers=1 --threads 1",
    "inspect": "--checkpoints 2 --threads 1",
}


def blocks(page):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def apply(diff, path):
    old, new = (
        "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] in f" {sign}")
        for sign in "-+"
    )
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_the_tutorial(cli, monkeypatch, visit):
    def look_and_leave(server, **_):
        with server, urlopen(server.url) as reply:
            assert b"hover" in reply.read().lower()

    monkeypatch.setattr(Server, "present", look_and_leave)
    for kind, text in blocks("tutorial.md"):
        if kind == "diff":
            apply(text, Path("hover.py"))
        elif kind == "toml":
            Path("brains.toml").write_text(text)
        for line in text.splitlines() if kind == "sh" else ():
            _, command, *words = shlex.split(line)
            result = cli(command, *words, *SHORTER.get(command, "").split())
            assert result.returncode == 0, f"{line}\n{result.stderr}"
    calm, windy = (critterlab.open_run(name)["holdout"]["close"] for name in ("calm", "windy"))
    assert calm > 9 > windy
    visit(Path("site"), "windy.html").wait_for_selector("[data-parity=match]", state="attached")


@pytest.mark.parametrize("page", ["worlds.md", "gymnasium.md"])
def test_a_pages_python_runs(page, examples):
    shutil.copy(examples / "lander.py", ".")
    for code in (text for kind, text in blocks(page) if kind == "python"):
        Path("snippet.py").write_text(code)
        made = runpy.run_path("snippet.py")
        if "Pronk" in made:
            run = critterlab.evolve("snippet.py", settings={"generations": 1}, quiet=True)
            holdout = run["holdout"]
            assert holdout["score"] == pytest.approx(holdout["flights"] + holdout["distance"])


def test_the_reference_is_up_to_date():
    written = runpy.run_path(str(DOCS / "write_reference.py"))["reference"]()
    page = (DOCS / "reference.md").read_text(encoding="utf-8")
    assert page.splitlines() == written.splitlines(), "Run: python docs/write_reference.py"


def test_no_submodule_shadows_a_public_name():
    assert not {each.name for each in iter_modules(critterlab.__path__)} & {*critterlab.__all__}
