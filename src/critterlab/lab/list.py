"""What ships, and what each setting means."""

import builtins
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from critterlab.lab.experiment import Experiment, Overrides
from critterlab.lab.report import Report, text_table
from critterlab.settings import SHIPPED, Settings, read_toml, shipped
from critterlab.worlds.world import Controlled

Rows = builtins.list[dict[str, Any]]


@dataclass(frozen=True, repr=False)
class Listing(Report):
    tables: dict[str, Rows]

    def as_json(self) -> dict[str, Any]:
        return dict(self.tables)

    def __str__(self) -> str:
        return "\n\n".join(
            f"{name.upper()}\n{text_table(rows)}" for name, rows in self.tables.items()
        )


def list(target: str | Path | None = None, *, settings: Overrides | None = None) -> Listing:
    """List the shipped experiments, bodies and studies, or explain the settings of `target`."""
    if target is None:
        folders = sorted(folder.name for folder in SHIPPED.iterdir())
        return Listing({folder: _described(folder) for folder in folders})
    experiment = Experiment.load(target).for_evolution(settings)
    rows = _explained("world.", experiment.world)
    if isinstance(experiment.world, Controlled):
        rows = _explained("", experiment.plan) + _explained("strategy.", experiment.strategy) + rows
    return Listing({"settings": rows})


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
            "value": "{...}"
            if isinstance(values.get(name), dict)
            else json.dumps(values.get(name)),
            "meaning": " ".join((field.description or "").split()),
        }
        for name, field in type(settings).model_fields.items()
    ]
