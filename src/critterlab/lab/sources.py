"""Reading a target into one table, with each file that it names put in its place."""

from copy import deepcopy
from pathlib import Path

from critterlab.errors import CritterlabError
from critterlab.evolution.strategies import DEFAULT_STRATEGY
from critterlab.runs.folder import MANIFEST
from critterlab.scripts import trust
from critterlab.scripts.script import Script, is_script
from critterlab.settings import Table, check, find_toml, fold, read_toml
from critterlab.worlds.gym.environment import PREFIX, experiment_table, is_environment
from critterlab.worlds.registry import WORLDS, world_class
from critterlab.worlds.world import Controlled, World

NAMED = ("world", "strategy")  # the tables whose `name` chooses a class
_FOR_A_BODY = "frog"
_DEEPEST = 20


def read_target(
    target: str, beside: Path = Path(), depth_left: int = _DEEPEST
) -> tuple[str, Table]:
    """Its name, and all that it says."""
    if is_environment(target):
        id = target[len(PREFIX) :].strip()
        if ":" in id:
            _was_named(id, beside)
        return id.rpartition(":")[2].replace("/", "-").lower(), experiment_table(id)
    if is_script(target):
        return Path(target).stem, _of_script(_script(target, beside), target)
    path = find_toml(target, "experiments", beside)
    table = read_toml(path)
    if "parts" in table:
        table = {"extends": _FOR_A_BODY, "description": "", "world": {"body": path.name}}
    base: Table = {}
    if parent := table.pop("extends", None):
        if not depth_left:
            raise CritterlabError(f"{path}: its chain of `extends` never ends. Cut the loop.")
        _, base = read_target(str(parent), path.parent, depth_left - 1)
    return path.stem, layered(base, table, path.parent)


def layered(base: Table, changes: Table, beside: Path = Path()) -> Table:
    """`changes` on top of `base`. The files that they name are found from `beside`."""
    base, changes = deepcopy(base), deepcopy(changes)
    for section in NAMED:
        table = changes.get(section)
        if isinstance(table, dict) and is_script(table.get("name")) and "python" not in table:
            table |= _script(table["name"], beside).table()
    world, inherited = changes.get("world"), base.get("world", {})
    if isinstance(world, dict) and isinstance(inherited, dict):
        _include(world, inherited, beside)
        _overrule(base.get("curriculum"), world)
    return _merged(base, changes)


def _overrule(lessons: object, world: Table) -> None:
    """What a user sets must hold in training too, whatever an inherited lesson says."""
    for lesson in lessons if isinstance(lessons, list) else []:
        if isinstance(lesson, dict) and isinstance(own := lesson.get("world"), dict):
            lesson["world"] = {key: value for key, value in own.items() if key not in world}


def _of_script(script: Script, source: str) -> Table:
    world = script.defined(World, source)  # type: ignore[type-abstract]
    about = (world.__doc__ or "").strip().partition("\n")[0]
    search = {"strategy": {"name": DEFAULT_STRATEGY}} if issubclass(world, Controlled) else {}
    table = {"description": about, **search, "world": script.table()}
    return _merged(table, deepcopy(dict(world.experiment)))


def _script(name: str | Path, beside: Path) -> Script:
    script = Script.read(beside / name)
    _was_named(script.python, beside)
    return script


def _was_named(code: str, beside: Path) -> None:
    """The user named it, or a file of theirs did. A file in a run may be anyone's."""
    if beside == Path() or not (beside / MANIFEST).exists():
        trust.remember(code)


def _include(world: Table, inherited: Table, beside: Path) -> None:
    """Each world setting that names a file, such as a body, is replaced by what the file holds."""
    named = world if "name" in world else inherited
    if script := Script.held_by(named):
        includes = script.defined(World, "This experiment").includes  # type: ignore[type-abstract]
    else:
        name = str(fold(named.get("name")))
        includes = world_class(name).includes if name in WORLDS else {}
    for key, (folder, schema) in includes.items():
        if isinstance(world.get(key), str | Path):
            path = find_toml(str(world[key]), folder, beside)
            world[key] = check(schema, read_toml(path), path).table()
            inherited.pop(key, None)


def _merged(base: Table, changes: Table) -> Table:
    merged = dict(base)
    for key, new in changes.items():
        old = base.get(key)
        if isinstance(old, dict) and isinstance(new, dict) and not _is_renamed(old, new):
            merged[key] = _merged(old, new)
        else:
            merged[key] = new
    return merged


def _is_renamed(old: Table, new: Table) -> bool:
    """A table that takes another `name` is another class's, and inherits nothing."""
    return "name" in old and "name" in new and fold(old["name"]) != fold(new["name"])
