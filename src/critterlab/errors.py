"""The errors that critterlab raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches


class CritterlabError(Exception):
    """Bad input. The message names the cause and, where there is one, the fix."""


class LaneError(CritterlabError):
    """Python that cannot run on lane values."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """The sentence that follows "no such name": the nearest valid one, or all of them."""
    names = list(known)
    if nearest := get_close_matches(name.lower(), names, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."
