from pathlib import Path

import pytest

import critterlab


@pytest.fixture
def hover():
    """The world that `new` writes, as hover.py. `hover(old, new)` edits it."""
    path = critterlab.new("hover").path

    def edit(*pairs):
        text = path.read_text(encoding="utf-8")
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in text
            text = text.replace(old, new, 1)
        path.write_text(text, encoding="utf-8")
        return path

    return edit


@pytest.fixture
def stranger(monkeypatch, tmp_path_factory):
    """Calling it moves the test to a machine that has trusted nothing."""

    def move():
        monkeypatch.setenv("CRITTERLAB_DATA", str(tmp_path_factory.mktemp("elsewhere")))
        monkeypatch.setattr("critterlab.scripts.trust._in_this_process", set())

    return move


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples"
