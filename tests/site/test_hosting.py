"""Publishing to a folder, and serving on this machine."""

import re
import threading
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import critterlab
from critterlab import CritterlabError
from critterlab.evolution.search import Search
from critterlab.runs.files import to_csv
from critterlab.site import install as installing
from critterlab.site.build import build_site
from critterlab.site.install import install
from critterlab.site.page import Asset, Facts, Figure, Page, Picture, Text
from critterlab.site.server import Server


def small_site(word):
    picture = Figure("f", word, "recorded", Picture(Asset("p.png", word.encode()), word), word)
    return build_site([Page(word, word, word, [Text(word), Facts({word: word}), picture])] * 2)


def listing(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_publishing_again_replaces_only_our_own_files(tmp_path):
    install(small_site("old"), tmp_path)
    (tmp_path / "CNAME").write_text("mine")
    install(small_site("new"), tmp_path)
    assert listing(tmp_path) == {*small_site("new"), "CNAME", ".critterlab-site.json"}


def test_someone_elses_page_is_never_replaced(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(CritterlabError, match="not critterlab's"):
        install(small_site("new"), tmp_path)
    assert listing(tmp_path) == {"index.html"}


def test_at_every_moment_each_page_has_all_that_it_refers_to(tmp_path, monkeypatch):
    install(small_site("old"), tmp_path)
    write = installing.write_bytes

    def checked(path, data):
        write(path, data)
        html = (tmp_path / "index.html").read_text() + "".join(
            p.read_text() for p in tmp_path.glob("*.html")
        )
        needed = set(re.findall(r'(?:href|src)="(assets/[^"]+)"', html))
        assert needed
        assert needed <= listing(tmp_path)

    monkeypatch.setattr(installing, "write_bytes", checked)
    install(small_site("new"), tmp_path)


def test_users_text_stays_text():
    hostile = "<script>alert(1)</script>\"'"
    pages = [data.decode() for name, data in small_site(hostile).items() if name.endswith(".html")]
    assert all("&lt;script&gt;alert" in page and "<script>alert" not in page for page in pages)
    assert to_csv([{"=name": "=cmd|x", "n": -1.5}]) == "'=name,n\n'=cmd|x,-1.5\n"


def test_the_server_serves_its_site_to_this_machine_and_nothing_else():
    Path("secret.txt").write_text("mine")

    with Server(lambda: {"index.html": b"hello"}, lambda: "") as server:
        address = urlsplit(server.url)

        def status(path, **headers):
            connection = HTTPConnection(address.hostname, address.port)
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

        assert address.hostname == "127.0.0.1"
        assert [status(path) for path in ("/", "/secret.txt", "/../secret.txt")] == [200, 404, 404]
        assert status("/", Host="elsewhere.example") == 403
        with pytest.raises(CritterlabError, match="another --port"):
            Server(dict, str, address.port)


def test_show_follows_a_run_until_it_finishes(visit, monkeypatch):
    advance, paused, resume = Search.advance, threading.Event(), threading.Event()

    def held_at_ten(search):
        if len(search.journal.generations) == 10:
            search.journal.save()
            paused.set()
            resume.wait(120)
        return advance(search)

    monkeypatch.setattr(Search, "advance", held_at_ten)
    options = {"out": "run", "settings": {"generations": 30, "steps": 600}, "quiet": True}
    evolving = threading.Thread(target=critterlab.evolve, args=["flappy-classic"], kwargs=options)
    evolving.start()
    assert paused.wait(60)
    with critterlab.show("run", browser=False) as server:
        page = visit(server.url, reduced_motion="reduce")
        expect(page.locator("main > header")).to_contain_text("not finished")
        resume.set()
        evolving.join()
        expect(page.locator("main > header")).not_to_contain_text("not finished", timeout=60_000)
        expect(page.locator("main > header")).to_contain_text("30 generations")
        expect(page.locator("[data-parity]")).to_have_attribute("data-parity", "match")
