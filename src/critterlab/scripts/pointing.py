"""Errors that show the user's own line, and what to write there instead."""

import linecache
import re
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import FrameSummary, extract_tb

from critterlab.errors import CritterlabError, LaneError

labels: dict[str, str] = {}
"""For the filename that each script was compiled under, what its user calls it."""

_OURS = {
    **{name: f"{name}(x)" for name in ("sin", "cos", "tanh", "sqrt", "exp", "log", "floor")},
    **dict.fromkeys(("atan2", "arctan2"), "atan2(y, x)"),
    **dict.fromkeys(("atan", "arctan"), "atan2(x, 1)"),
    **dict.fromkeys(("min", "minimum"), "minimum(a, b)"),
    **dict.fromkeys(("max", "maximum"), "maximum(a, b)"),
    **dict.fromkeys(("mod", "fmod"), "mod(x, y)"),
    **dict.fromkeys(("sign", "copysign"), "where(x < 0, -1.0, 1.0)"),
    "tan": "sin(x) / cos(x)",
    "hypot": "hypot(x, y)",
    "clip": "clip(x, low, high)",
    "where": "where(condition, a, b)",
    "int": "floor(x)",
    "round": "floor(x + 0.5)",
    "ceil": "-floor(-x)",
}
_PLAINER = {  # by words of the message that Python, NumPy or pydantic gives
    "does not support ufuncs": "NumPy cannot take a lane value. Use critterlab's own maths.",
    "non-annotated attribute": "Each setting needs a type, as in `gravity: float = 9.8`.",
    "Instance is frozen": "`self` holds the settings. Keep what changes in the state.",
    "can't set attribute": "A NamedTuple never changes. Return state._replace(name=value).",
}
_CALL = re.compile(r"((?:\w+\.)*(\w+))\(")


class ScriptError(CritterlabError):
    """A mistake in a user's Python. The message says where it is."""


def at(filename: str, line: int, problem: str) -> ScriptError:
    label, text = labels.get(filename, filename), linecache.getline(filename, line).strip()
    return ScriptError(f"{label}, line {line}:\n    {text}\n{problem}")


@contextmanager
def pointing() -> Iterator[None]:
    """An error that passed through a script leaves as a ScriptError at its last line there."""
    try:
        yield
    except ScriptError:
        raise
    except Exception as error:
        frames = [each for each in extract_tb(error.__traceback__) if each.filename in labels]
        if not frames:
            raise
        last = frames[-1]
        raise at(last.filename, last.lineno or 1, _explained(error, last)) from error


def _explained(error: Exception, frame: FrameSummary) -> str:
    message = str(error)
    about_lanes = isinstance(error, LaneError) or "Lanes" in message
    if about_lanes and (call := _CALL.match(_expression(frame))) and call[2] in _OURS:
        ours = _OURS[call[2]]
        if call[1] != ours.partition("(")[0] or "not one number" in message:
            return (
                f"`{call[1]}` cannot take a lane value, which is many numbers at once. "
                f"Import critterlab's own, and write {ours}."
            )
    if isinstance(error, CritterlabError):
        return message
    plainer = (ours for theirs, ours in _PLAINER.items() if theirs in message)
    return next(plainer, f"{type(error).__name__}: {message}")


def _expression(frame: FrameSummary) -> str:
    """The frame's line, from where the failed expression starts."""
    line = linecache.getline(frame.filename, frame.lineno or 0)
    return line.encode()[frame.colno or 0 :].decode()
