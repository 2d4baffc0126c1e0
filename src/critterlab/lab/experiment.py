"""A target (a shipped name, an experiment file or a body file) as one table of settings."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from critterlab.errors import CritterlabError, suggestion
from critterlab.evolution.plan import Plan
from critterlab.evolution.strategies import DEFAULT_STRATEGY, strategy_class
from critterlab.evolution.strategies.strategy import Strategy
from critterlab.settings import Settings, Table, check, find_toml, flattened, fold, read_toml
from critterlab.worlds.registry import world_class
from critterlab.worlds.world import AnyControlled, AnyWorld, Controlled

S = TypeVar("S", bound=Settings)
Overrides = Mapping[str, Any]
Sections = Mapping[str, type[Settings]]

_NAMED = ("world", "strategy")  # the tables whose `name` chooses a class
_NOT_OF_THE_PLAN = (*_NAMED, "description", "learn", "ancestor", "inside")
_FOR_A_BODY = "frog"
_DEEPEST = 20


@dataclass(frozen=True)
class Experiment:
    name: str
    source: str  # what an error calls it
    table: Table

    @staticmethod
    def load(target: str | Path) -> "Experiment":
        path = find_toml(str(target), "experiments")
        experiment = Experiment(path.stem, str(target), _read(path, _DEEPEST))
        experiment.world_class()
        return experiment

    @property
    def description(self) -> str:
        return str(self.table.get("description", ""))

    def world_class(self) -> type[AnyWorld]:
        if not (name := self._name_of("world")):
            raise CritterlabError(
                f'{self.source}: world.name is missing. Add it, or a line such as extends = "frog".'
            )
        return world_class(name)

    @cached_property
    def world(self) -> AnyWorld:
        return self.section("world", self.world_class())

    @property
    def controlled_world(self) -> AnyControlled:
        if not isinstance(self.world, Controlled):
            raise CritterlabError(f"{self.source}: nothing acts in this world, so it has no brain.")
        return self.world.for_brains()

    @cached_property
    def plan(self) -> Plan:
        return self.section("", Plan)

    @cached_property
    def strategy(self) -> Strategy:
        return self.section("strategy", strategy_class(self._name_of("strategy")))

    def section(self, dotted: str, schema: type[S]) -> S:
        """One table, checked. "" is the top level."""
        table: Any = self.table
        for key in filter(None, dotted.split(".")):
            table = table.get(key, {}) if isinstance(table, dict) else table
        if isinstance(table, dict):
            others = _NOT_OF_THE_PLAN if not dotted else ("name",) if dotted in _NAMED else ()
            table = {key: value for key, value in table.items() if key not in others}
        return check(schema, table, self.source, dotted)

    def world_table(self) -> Table:
        """The world's full settings, as a run stores them."""
        return {"name": self._name_of("world"), **self.world.table()}

    def evolution_table(self) -> Table:
        """All that decides a search, as a run stores it."""
        strategy = {"name": self._name_of("strategy"), **self.strategy.table()}
        return {**self.plan.table(), "strategy": strategy, "world": self.world_table()}

    def evolution_sections(self) -> Sections:
        return {"": Plan, "strategy": strategy_class(self._name_of("strategy"))}

    def for_evolution(self, overrides: Overrides | None) -> "Experiment":
        """With any of the plan's, the strategy's or the world's settings changed."""
        given = _folded(overrides)
        name = given.pop("strategy", None) or given.pop("strategy.name", None)
        chosen = self._with({"strategy.name": name} if name else {})
        return chosen.changed(given, chosen.evolution_sections())

    def changed(
        self, overrides: Overrides | None, sections: Sections | None = None
    ) -> "Experiment":
        """With `--set` applied to the world and `sections`, whose names a key may leave out."""
        schemas = {**(sections or {}), "world": self.world_class()}
        return self._with({_qualified(k, schemas): v for k, v in _folded(overrides).items()})

    def _with(self, settings: Table) -> "Experiment":
        table = deepcopy(self.table)
        for dotted, value in settings.items():
            for key in reversed(dotted.split(".")):
                value = {key: value}  # noqa: PLW2901
            table = _merged(table, _with_includes(value, table, Path()))
        return replace(self, table=table)

    def _name_of(self, section: str) -> str:
        table = self.table.get(section, {})
        if not isinstance(table, dict):
            raise CritterlabError(
                f"{self.source}: {section} must be a table: [{section}], then name = {table!r}."
            )
        return str(fold(table.get("name", DEFAULT_STRATEGY if section == "strategy" else "")))


def _read(path: Path, depth_left: int) -> Table:
    table = read_toml(path)
    if "parts" in table:
        table = {"extends": _FOR_A_BODY, "description": "", "world": {"body": path.name}}
    base: Table = {}
    if parent := table.pop("extends", None):
        if not depth_left:
            raise CritterlabError(f"{path}: its chain of `extends` never ends. Cut the loop.")
        base = _read(find_toml(str(parent), "experiments", path.parent), depth_left - 1)
    return _merged(base, _with_includes(table, base, path.parent))


def _with_includes(table: Table, base: Table, beside: Path) -> Table:
    """Each world setting that names a file, such as a body, replaced by what the file holds."""
    world, inherited = table.get("world"), base.get("world", {})
    if not isinstance(world, dict) or not (name := world.get("name", inherited.get("name"))):
        return table
    for key, (folder, schema) in world_class(str(fold(name))).includes.items():
        if isinstance(world.get(key), str | Path):
            path = find_toml(str(world[key]), folder, beside)
            world[key] = check(schema, read_toml(path), path).table()
            inherited.pop(key, None)
    return table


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


def _folded(overrides: Overrides | None) -> Table:
    return {fold(key): value for key, value in flattened(overrides or {}).items()}


def _qualified(key: str, schemas: Sections) -> str:
    full = {
        f"{section}.{field}".lstrip("."): field
        for section, schema in schemas.items()
        for field in schema.model_fields
    }
    if any(f"{key}.".startswith(f"{name}.") for name in full):
        return key
    head, dot, rest = key.partition(".")
    homes = [name + dot + rest for name, field in full.items() if field == head]
    if len(homes) > 1:
        raise CritterlabError(f"The setting '{key}' could be {' or '.join(homes)}. Say which.")
    if not homes:
        known = full if dot else full.values()
        raise CritterlabError(f"There is no setting '{key}' here. {suggestion(key, known)}")
    return homes[0]
