"""What ships, and what each setting means."""

import builtins
import json
from dataclasses import dataclass
from typing import Any

from critterlab.lab.experiment import Experiment
from critterlab.lab.families import parts_for, recipe_of
from critterlab.lab.report import Report, text_table
from critterlab.lab.targets import Overrides, Target
from critterlab.settings import SHIPPED, Settings, read_toml, shipped
from critterlab.worlds.world import Controlled, World

Rows = builtins.list[dict[str, Any]]
_LONGEST_VALUE = 24  # characters


@dataclass(frozen=True, repr=False)
class Listing(Report):
    tables: dict[str, Rows]

    def as_json(self) -> dict[str, Any]:
        return dict(self.tables)

    def __str__(self) -> str:
        return "\n\n".join(
            f"{name.upper()}\n{text_table(rows)}" for name, rows in self.tables.items()
        )


def list(target: Target | None = None, *, settings: Overrides | None = None) -> Listing:
    """List the shipped experiments, bodies and studies, or explain the settings of `target`."""
    if target is None:
        folders = sorted(folder.name for folder in SHIPPED.iterdir())
        return Listing({folder: _described(folder) for folder in folders})
    experiment = Experiment.load(target)
    world = experiment.world_class()
    evolves = issubclass(world, Controlled) or not issubclass(world, World)
    learned = {"learn": type(recipe_of(experiment))} if parts_for(experiment) else {}
    if evolves:
        experiment = experiment.for_evolution(settings, learned)
    else:
        experiment = experiment.changed(settings, learned)
    rows = _explained("", experiment.plan) + _explained("strategy.", experiment.strategy)
    rows = (rows if evolves else []) + _explained("world.", experiment.rules)
    return Listing(
        {"settings": rows + (_explained("learn.", recipe_of(experiment)) if learned else [])}
    )


def _described(folder: str) -> Rows:
    return [
        {"name": name, "description": read_toml(path).get("description", "")}
        for name, path in shipped(folder).items()
    ]


def _explained(prefix: str, settings: Settings) -> Rows:
    values = settings.table()
    return [
        {
            "key": prefix + name,
            "value": _shown(values.get(name)),
            "meaning": meaning(type(settings), name),
        }
        for name in type(settings).model_fields
    ]


def _shown(value: Any) -> str:
    text = json.dumps(value)
    return "{...}" if isinstance(value, dict) and len(text) > _LONGEST_VALUE else text


def meaning(schema: type[Settings], name: str) -> str:
    """A setting that is redeclared for a new default keeps the meaning that it had."""
    fields = (getattr(each, "model_fields", {}).get(name) for each in schema.__mro__[:-2])
    return " ".join(next((f.description for f in fields if f and f.description), "").split())
