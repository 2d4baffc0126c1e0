"""One file of a user's Python. It travels as text, in the table of the class that it defines."""

import ast
import inspect
import linecache
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from critterlab.errors import CritterlabError
from critterlab.scripts import trust
from critterlab.scripts.chance import require_no_chance
from critterlab.scripts.pointing import at, labels, pointing
from critterlab.settings import Settings, Table, fold, read_text

KEYS = ("name", "python")  # of its table. The others are its class's settings.
S = TypeVar("S", bound=Settings)


def is_script(name: object) -> bool:
    return isinstance(name, str | Path) and str(name).lower().endswith(".py")


@dataclass(frozen=True)
class Script:
    name: str
    python: str

    @staticmethod
    def read(path: Path) -> "Script":
        script = Script(path.name, read_text(path))
        for node in ast.walk(script._tree()):
            if neighbour := _neighbour(node, path):
                raise at(
                    script._filename,
                    getattr(node, "lineno", 1),
                    f"A run keeps a copy of one file, so it cannot import {neighbour.name}. "
                    f"Move what it needs into {path.name}.",
                )
        return script

    @staticmethod
    def held_by(table: Any) -> "Script | None":
        if isinstance(table, Mapping) and "python" in table:
            return Script(Path(str(table.get("name", "own.py"))).name, str(table["python"]))
        return None

    def table(self) -> Table:
        return {"name": self.name, "python": self.python}

    def require_trust(self, holder: object) -> None:
        trust.require(
            self.python,
            f"{holder} holds Python ({self.name}) that you have not run on this machine, and "
            "Python can do anything that you can. Read it in the run's settings.toml.",
        )

    def defined(self, base: type[S], holder: object) -> type[S]:
        """Its one subclass of `base`. This runs it."""
        self.require_trust(holder)
        return _defined(self, base)  # type: ignore[return-value]

    @property
    def _filename(self) -> str:
        """Two versions of one file can be loaded at once, as a notebook or a study may do."""
        return f"{trust.fingerprint(self.python)[:12]}/{self.name}"

    def _tree(self) -> ast.Module:
        labels[self._filename] = self.name
        # Tracebacks, debuggers and the settings' docstrings all read source from here.
        lines = [f"{line}\n" for line in self.python.split("\n")]
        linecache.cache[self._filename] = (len(self.python), None, lines, self._filename)
        try:
            return ast.parse(self.python, self._filename)
        except (SyntaxError, ValueError) as error:
            problem = f"This is not valid Python: {getattr(error, 'msg', error)}."
            raise at(self._filename, getattr(error, "lineno", None) or 1, problem) from None


@cache
def _module(script: Script) -> ModuleType:
    module = ModuleType(f"critterlab_script_{trust.fingerprint(script._filename)[:12]}")
    module.__file__, sys.modules[module.__name__] = script._filename, module
    with pointing():
        exec(compile(script._tree(), script._filename, "exec"), vars(module))
    return module


@cache
def _defined(script: Script, base: type[Settings]) -> type[Settings]:
    module, tree = _module(script), script._tree()
    lines = {node.name: node.lineno for node in tree.body if isinstance(node, ast.ClassDef)}
    own: list[type[Settings]] = [
        each for name in lines if issubclass(each := getattr(module, name), base)
    ]
    last = [each for each in own if not any(each in other.__bases__ for other in own)]
    if len(last) != 1:
        found = " and ".join(each.__name__ for each in last) or "none"
        raise CritterlabError(
            f"{script.name} must define one subclass of {base.__name__}, but defines {found}. "
            "For an example, run: critterlab new NAME"
        )
    [chosen] = last
    if problem := _fault(chosen):
        raise at(script._filename, lines[chosen.__name__], problem)
    require_no_chance(tree, chosen.__name__, vars(module), script._filename)
    return chosen


def _fault(defined: type[Settings]) -> str | None:
    if inspect.isabstract(defined):
        return f"It needs these methods too: {', '.join(sorted(defined.__abstractmethods__))}."
    for name, field in defined.model_fields.items():
        if name in KEYS or name != fold(name):
            return f"Rename the setting '{name}'. It must be in lower case, and not name or python."
        if field.is_required():
            return f"The setting '{name}' needs a default, as in `{name}: float = 1.0`."
    return None


def _neighbour(node: ast.AST, path: Path) -> Path | None:
    """The file beside `path` that this statement imports."""
    names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
    names += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
    files = (path.parent / f"{name.partition('.')[0]}.py" for name in names)
    return next((each for each in files if each != path and each.is_file()), None)
