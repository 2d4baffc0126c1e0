"""Targets and settings as Python gives them, turned into what a command line could have said."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from critterlab.errors import CritterlabError
from critterlab.runs.files import write_text
from critterlab.scripts import trust
from critterlab.scripts.excerpt import excerpt
from critterlab.settings import Settings
from critterlab.worlds.gym.environment import PREFIX, is_environment, require_portable
from critterlab.worlds.world import AnyWorld, World

Target = str | Path | type[AnyWorld] | AnyWorld
Overrides = Mapping[str, Any]


def as_text(target: Target) -> tuple[str, Overrides]:
    """A name or a path, and the settings that an instance was given."""
    if not isinstance(target, str | Path | type | World):
        raise CritterlabError(f"A target is a name, a path or a world's class, but got {target!r}.")
    settings = with_files({"world": target})
    return str(settings.pop("world")), settings


def with_files(settings: Overrides) -> dict[str, Any]:
    """With a file's path in place of a world's or a strategy's class, or of an instance of one."""
    changes: dict[str, Any] = {}
    for key, value in settings.items():
        if isinstance(value, Settings) and key in ("world", "strategy"):
            given = value.model_dump(mode="json", exclude_unset=True)
            changes |= {f"{key}.{name}": each for name, each in given.items()}
            changes[key] = _filed(type(value))
        else:
            changes[key] = _filed(value) if isinstance(value, type) else value
    return changes


def portable(target: Target, settings: Overrides | None) -> tuple[str, Overrides]:
    """In a form that other processes can use, or else the reason that there is none."""
    text, own = as_text(target)
    if is_environment(text):
        require_portable(text[len(PREFIX) :])
    return text, {**own, **with_files(settings or {})}


def _filed(defined: type) -> str:
    python = excerpt(defined)
    folder = trust.data_folder() / "excerpts" / trust.fingerprint(python)[:16]
    write_text(path := folder / f"{defined.__name__.lower()}.py", python)
    return str(path)
