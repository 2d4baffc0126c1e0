"""Write a file to edit: a small working world, or a copy of something that exists."""

import keyword
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from critterlab.errors import CritterlabError, suggestion
from critterlab.lab.report import Report
from critterlab.runs.files import write_text
from critterlab.runs.folder import RunFolder
from critterlab.scripts.script import Script
from critterlab.settings import fold, read_text, shipped
from critterlab.worlds.gym.environment import is_environment

_STARTER = Path(__file__).parents[1] / "starter.py"
_NEXT = {"experiments": "evolve", "studies": "study", "bodies": "play"}
_SUFFIXES = (".py", ".toml")


@dataclass(frozen=True, repr=False)
class Written(Report):
    path: Path
    next_step: str

    def as_json(self) -> dict[str, Any]:
        return {"path": str(self.path)}

    def __str__(self) -> str:
        return f"Wrote {self.path}. {self.next_step}"


def new(name: str | Path, source: str | Path | None = None) -> Written:
    """Write a world in NAME.py, or a copy of `source`. Nothing is ever overwritten.

    `source` is a shipped experiment, study or body (bodies/frog), a file, gym:ID, or a run whose
    world is a user's Python. That Python is copied out, and is not run.
    """
    given = Path(name)
    stem = given.stem if given.suffix.lower() in _SUFFIXES else given.name
    if not re.fullmatch(r"\w[\w. -]{0,99}", stem):
        raise CritterlabError(f"'{name}' cannot name a file. Use letters, digits, - and _.")
    text, suffix, command = (_starter(stem), ".py", "evolve") if source is None else _copy(source)
    if (path := given.with_name(stem + suffix)).exists():
        raise CritterlabError(f"{path} exists, and is left as it is. Choose another name.")
    write_text(path, text)
    quoted = f'"{path}"' if " " in str(path) else path
    return Written(path, f"Read it, edit it, then run: critterlab {command} {quoted}")


def _starter(stem: str) -> str:
    text = read_text(_STARTER).replace("starter.py", f"{stem}.py")
    title = "".join(word.capitalize() for word in re.split(r"[\W_]+", stem))
    fits = title.isidentifier() and not keyword.iskeyword(title)
    taken = re.search(rf"^(class|from) .*\b{title}\b", text, re.MULTILINE)
    return text.replace("class Hover(", f"class {title}(") if fits and not taken else text


def _copy(source: str | Path) -> tuple[str, str, str]:
    """Its text, its suffix, and the command that takes it."""
    path, wanted = Path(source), fold(Path(source).as_posix()).replace("_", "-")
    known = {
        name: (folder, file)
        for folder in reversed(_NEXT)
        for stem, file in shipped(folder).items()
        for name in (stem, f"{folder}/{stem}")
    }
    if wanted in known:
        folder, file = known[wanted]
        return read_text(file), ".toml", _NEXT[folder]
    if is_environment(str(source)):
        return tomli_w.dumps({"extends": str(source)}), ".toml", "evolve"
    if path.suffix.lower() in _SUFFIXES:
        return read_text(path), path.suffix.lower(), "list"
    if not path.is_dir():
        raise CritterlabError(f"Nothing called '{source}' ships. {suggestion(wanted, known)}")
    if script := Script.held_by(RunFolder.open(path).settings.get("world")):
        return script.python, ".py", "evolve"
    raise CritterlabError(f"{source} holds no Python world. Its settings are in settings.toml.")
