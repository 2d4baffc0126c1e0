"""A class from a notebook cell or a running script, as a file that stands by itself."""

import ast
import inspect
import linecache
import sys
from contextlib import suppress
from typing import Any

from critterlab.errors import CritterlabError
from critterlab.scripts.needs import needs

_OR_A_FILE = "or put it all in a .py file and name that"


def excerpt(defined: type) -> str:
    """Its source, and that of the classes and functions that it uses from the same cell or file.

    Imports and plain constants may come from anywhere, and are written as they now stand.
    """
    name = defined.__name__
    lines, namespace = _home(defined)
    try:
        tree = ast.parse("".join(lines))
    except SyntaxError:
        tree = ast.Module([], [])
    constants = {key for key, value in namespace.items() if _is_literal(value)}
    statements, undefined = needs(tree, name, constants)
    if name in undefined:
        raise CritterlabError(
            f"The source of {name} cannot be found, and a run must keep a copy of it. Define it "
            f"at the top level of a script or a notebook cell, {_OR_A_FILE}."
        )
    outside = sorted(undefined & namespace.keys())
    prelude = "".join(_restated(key, namespace[key], defined) for key in outside)
    return "\n\n".join([prelude, *(_text(lines, each) for each in statements)])


def _home(defined: type) -> tuple[list[str], dict[str, Any]]:
    """A notebook's classes know no file, but their methods do."""
    for member in vars(defined).values():
        if inspect.isfunction(member) and member.__module__ == defined.__module__:
            return linecache.getlines(member.__code__.co_filename), member.__globals__
    with suppress(OSError, TypeError):
        return inspect.findsource(defined)[0], vars(sys.modules[defined.__module__])
    return [], {}


def _text(lines: list[str], statement: ast.stmt) -> str:
    first = min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ())))
    return "".join(lines[first - 1 : statement.end_lineno]).rstrip() + "\n"


def _is_literal(value: Any) -> bool:
    if type(value) in (tuple, list, dict):
        return all(map(_is_literal, value.items() if isinstance(value, dict) else value))
    return type(value) in (bool, int, str, type(None)) or (
        type(value) is float and abs(value) <= sys.float_info.max
    )


def _restated(name: str, value: Any, user: type) -> str:
    if _is_literal(value):
        return f"{name} = {value!r}\n"
    if inspect.ismodule(value):
        return f"import {value.__name__}{_as(name, value.__name__)}\n"
    home = getattr(value, "__module__", None)
    if home not in (user.__module__, "__main__"):
        for module in (str(home).partition(".")[0], str(home)):
            for known in (name, getattr(value, "__name__", name)):
                if getattr(sys.modules.get(module), known, None) is value:
                    return f"from {module} import {known}{_as(name, known)}\n"
    raise CritterlabError(
        f"{user.__name__} uses `{name}`, whose source is not beside it, and a run must keep a copy "
        f"of both. Define `{name}` in the same cell, {_OR_A_FILE}."
    )


def _as(name: str, known: str) -> str:
    return f" as {name}" if name != known else ""
