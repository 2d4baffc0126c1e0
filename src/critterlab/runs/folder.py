"""A run is a folder that explains itself, and that one writer at a time may add to."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from itertools import count
from pathlib import Path

import tomli_w
from filelock import FileLock, Timeout

from critterlab.errors import CritterlabError
from critterlab.runs.files import PARTIAL, damaged, read_json, write_json, write_text
from critterlab.settings import Table, flattened

FORMAT = 1
RUNS = Path("runs")
MANIFEST = "run.json"
SETTINGS = "settings.toml"  # a copy of the manifest's, to read, edit and run again
_LOCK = ".lock"
_RESTORE = "Restore it from a copy, or start again in another folder."


@dataclass(frozen=True)
class RunFolder:
    path: Path
    kind: str
    name: str
    settings: Table

    @staticmethod
    def open(path: Path) -> "RunFolder":
        if not (path / MANIFEST).is_file():
            cause = f"it has no {MANIFEST}" if path.exists() else "it does not exist"
            raise CritterlabError(f"{path} is not a run: {cause}. Name a folder that a run wrote.")
        match read_json(path / MANIFEST, _RESTORE):
            case {"format": int(written)} if written > FORMAT:
                raise CritterlabError(f"{path} is from a newer critterlab. Upgrade to open it.")
            case {
                "format": int(),
                "kind": str(kind),
                "name": str(name),
                "settings": dict(settings),
            }:
                return RunFolder(path, kind, name, settings)
        raise damaged(path / MANIFEST, _RESTORE)

    def conflict(self, kind: str, settings: Table, extendable: Collection[str]) -> str | None:
        """Why these settings cannot carry this run on, if they cannot."""
        if kind != self.kind:
            return f"it holds a run of another kind ({self.kind})"
        old, new = flattened(self.settings), flattened(settings)
        for key in old | new:
            was, now = old.get(key), new.get(key)
            if was != now and not (key in extendable and was and now and now > was):
                edited = any(isinstance(text, str) and "\n" in text for text in (was, now))
                return f"its {key} " + ("has been edited" if edited else f"is {was!r}, not {now!r}")
        return None


@contextmanager
def claim(
    out: Path | None, kind: str, name: str, settings: Table, extendable: Collection[str] = ()
) -> Iterator[RunFolder]:
    """Start or resume a run, and hold its lock. `extendable` keys may have been raised."""
    path = out or _numbered(kind, name, settings, extendable)
    if not (path / MANIFEST).exists() and not _is_vacant(path):
        raise CritterlabError(f"{path} is in use and is not a run. Choose another --out.")
    with _locked(path):
        if (path / MANIFEST).exists():
            existing = RunFolder.open(path)
            if conflict := existing.conflict(kind, settings, extendable):
                raise CritterlabError(
                    f"{path} cannot be resumed: {conflict}. Undo that, or choose another --out."
                )
            name = existing.name
        about = {"format": FORMAT, "critterlab": version("critterlab"), "kind": kind, "name": name}
        write_json(path / MANIFEST, about | {"settings": settings})
        write_text(path / SETTINGS, tomli_w.dumps(settings, multiline_strings=True))
        yield RunFolder.open(path)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    lock = FileLock(path / _LOCK, timeout=0)
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise CritterlabError(f"{path} is being written by another process. Wait for it.") from None
    except OSError as error:
        raise CritterlabError(f"{path} cannot be written: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


def _is_vacant(path: Path) -> bool:
    """Nothing is there, or only what a start that was cut short leaves."""
    if not path.is_dir():
        return not path.exists()
    return all(each.name == _LOCK or each.suffix == PARTIAL for each in path.iterdir())


def _numbered(kind: str, name: str, settings: Table, extendable: Collection[str]) -> Path:
    """The first of runs/NAME-1, runs/NAME-2... that is this very run, or is free."""
    paths = (RUNS / f"{name}-{number}" for number in count(1))
    return next(
        path
        for path in paths
        if _is_vacant(path)
        or (
            (path / MANIFEST).is_file()
            and not RunFolder.open(path).conflict(kind, settings, extendable)
        )
    )
