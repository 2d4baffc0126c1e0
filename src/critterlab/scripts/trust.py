"""Whose Python may run: an empty file in the user's data folder for each trusted SHA-256."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from critterlab.errors import CritterlabError

_in_this_process: set[str] = set()
_asked: list[bool] = []  # one for each open `trusting`. Not a ContextVar: `show` has threads.


def data_folder() -> Path:
    from platformdirs import user_data_path

    return Path(os.environ.get("CRITTERLAB_DATA") or user_data_path("critterlab"))


def fingerprint(code: str) -> str:
    return sha256(code.encode()).hexdigest()


@contextmanager
def trusting() -> Iterator[None]:
    """`--trust`: inside this block, another's Python runs, and is trusted from then on."""
    _asked.append(True)
    try:
        yield
    finally:
        _asked.pop()


def vouch(code: str) -> None:
    """Trust `code` for as long as this process lasts."""
    _in_this_process.add(fingerprint(code))


def remember(code: str) -> None:
    vouch(code)
    with suppress(OSError):  # with a read-only home, the user is only asked again
        _record(code).parent.mkdir(parents=True, exist_ok=True)
        _record(code).touch()


def require(code: str, refusal: str) -> None:
    if fingerprint(code) in _in_this_process or _record(code).exists():
        return
    if not _asked:
        raise CritterlabError(
            f"{refusal} If you trust it, add --trust (in Python: `with critterlab.trusting():`)."
        )
    remember(code)


def _record(code: str) -> Path:
    return data_folder() / "trusted" / fingerprint(code)
