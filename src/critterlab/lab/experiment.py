"""A target (a shipped name, a file, a class or gym:ID) as one table of settings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from critterlab.errors import CritterlabError, suggestion
from critterlab.evolution.plan import Plan
from critterlab.evolution.strategies import DEFAULT_STRATEGY, strategy_class
from critterlab.evolution.strategies.strategy import Strategy
from critterlab.lab.sources import NAMED, layered, read_target
from critterlab.lab.targets import Overrides as Overrides  # noqa: PLC0414
from critterlab.lab.targets import Target, as_text, with_files
from critterlab.scripts import trust
from critterlab.scripts.script import KEYS, Script
from critterlab.settings import Settings, Table, check, flattened, fold
from critterlab.worlds.gym import environment as gym
from critterlab.worlds.registry import world_class
from critterlab.worlds.rehearsal import rehearse
from critterlab.worlds.world import AnyControlled, AnyWorld, Controlled, World

S = TypeVar("S", bound=Settings)
Sections = Mapping[str, type[Settings]]

_NOT_OF_THE_PLAN = (*NAMED, "description", "learn", "ancestor", "inside")


@dataclass(frozen=True)
class Experiment:
    name: str
    source: str  # what an error calls it
    table: Table

    @staticmethod
    def load(target: Target) -> "Experiment":
        text, own_settings = as_text(target)
        name, table = read_target(text)
        experiment = Experiment(name, target.__name__ if isinstance(target, type) else text, table)
        return experiment.changed(own_settings)

    def __reduce__(self) -> tuple[Any, ...]:
        """For a study's worker, which has neither the user's classes nor their record of trust."""
        for script in self._scripts():
            script.require_trust(self.source)
        if isinstance(self.rules, gym.Environment):
            self.rules.make().close()
        return _received, (self.name, self.source, self.table)

    @property
    def description(self) -> str:
        return str(self.table.get("description", ""))

    def world_class(self) -> type[AnyWorld | gym.Environment]:
        if not (name := self._name_of("world")):
            raise CritterlabError(
                f'{self.source}: world.name is missing. Add it, or a line such as extends = "frog".'
            )
        if script := Script.held_by(self.table["world"]):
            return script.defined(World, self.source)  # type: ignore[type-abstract]
        return gym.Environment if name == gym.NAME else world_class(name)

    def strategy_class(self) -> type[Strategy]:
        name = self._name_of("strategy")
        if script := Script.held_by(self.table.get("strategy")):
            return script.defined(Strategy, self.source)  # type: ignore[type-abstract]
        return strategy_class(name)

    @cached_property
    def rules(self) -> AnyWorld | gym.Environment:
        """The `[world]` table, checked."""
        rules = self.section("world", self.world_class())
        if isinstance(rules, Controlled) and Script.held_by(self.table["world"]):
            rehearse(rules)
        return rules

    @property
    def world(self) -> AnyWorld:
        if isinstance(self.rules, gym.Environment):
            raise CritterlabError(
                f"{self.source} is Gymnasium's, so it can only be evolved, evaluated, studied and "
                "published. For the rest, write it as a world: critterlab new NAME"
            )
        return self.rules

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
        return self.section("strategy", self.strategy_class())

    def section(self, dotted: str, schema: type[S]) -> S:
        """One table, checked. "" is the top level."""
        table: Any = self.table
        for key in filter(None, dotted.split(".")):
            table = table.get(key, {}) if isinstance(table, dict) else table
        if isinstance(table, dict):
            others = _NOT_OF_THE_PLAN if not dotted else KEYS if dotted in NAMED else ()
            table = {key: value for key, value in table.items() if key not in others}
        return check(schema, table, self.source, dotted)

    def world_table(self) -> Table:
        """The world's full settings, as a run stores them."""
        return self._stored("world", self.rules)

    def evolution_table(self) -> Table:
        """All that decides a search, as a run stores it."""
        strategy = self._stored("strategy", self.strategy)
        return {**self.plan.table(), "strategy": strategy, "world": self.world_table()}

    def evolution_sections(self) -> Sections:
        return {"": Plan, "strategy": self.strategy_class()}

    def for_evolution(
        self, overrides: Overrides | None, also: Sections | None = None
    ) -> "Experiment":
        """With any of the plan's, the strategy's or the world's settings changed."""
        given = _folded(with_files(overrides or {}))
        name = given.pop("strategy", None) or given.pop("strategy.name", None)
        chosen = self._with({"strategy.name": name} if name else {})
        return chosen.changed(given, {**chosen.evolution_sections(), **(also or {})})

    def changed(
        self, overrides: Overrides | None, sections: Sections | None = None
    ) -> "Experiment":
        """With `--set` applied to the world and `sections`, whose names a key may leave out."""
        schemas = {**(sections or {}), "world": self.world_class()}
        return self._with({_qualified(k, schemas): v for k, v in _folded(overrides).items()})

    def _with(self, settings: Table) -> "Experiment":
        table = self.table
        # A curriculum goes last, so that the world's settings beside it do not overrule it.
        for dotted, value in sorted(settings.items(), key=lambda item: item[0] == "curriculum"):
            for key in reversed(dotted.split(".")):
                value = {key: value}  # noqa: PLW2901
            table = layered(table, value)
        return replace(self, table=table)

    def _stored(self, section: str, settings: Settings) -> Table:
        script = Script.held_by(self.table.get(section))
        return {
            **(script.table() if script else {"name": self._name_of(section)}),
            **settings.table(),
        }

    def _scripts(self) -> list[Script]:
        return [script for each in NAMED if (script := Script.held_by(self.table.get(each)))]

    def _name_of(self, section: str) -> str:
        table = self.table.get(section, {})
        if not isinstance(table, dict):
            raise CritterlabError(
                f"{self.source}: {section} must be a table: [{section}], then name = {table!r}."
            )
        return str(fold(table.get("name", DEFAULT_STRATEGY if section == "strategy" else "")))


def _received(name: str, source: str, table: Table) -> Experiment:
    """Whoever sends a pickle can run code here already, so this trusts nothing new."""
    experiment = Experiment(name, source, table)
    for script in experiment._scripts():
        trust.vouch(script.python)
    trust.vouch(str(table["world"].get("id")))
    return experiment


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
