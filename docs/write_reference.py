"""Writes reference.md from the code. A test fails while that page is out of date."""

import inspect
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from pkgutil import resolve_name

import typer
from pydantic_core import to_jsonable_python

import critterlab
from critterlab.cli import application
from critterlab.evolution.plan import Plan
from critterlab.evolution.strategies import STRATEGIES
from critterlab.lab.families import _FAMILIES
from critterlab.lab.list import meaning
from critterlab.studies.design import Design
from critterlab.worlds.gym.environment import Environment
from critterlab.worlds.registry import WORLDS, world_class
from critterlab.worlds.walker import body

PAGE = Path(__file__).with_name("reference.md")
LIMITS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<", "max_length": "items ≤"}

OPENING = """\
# Reference

<!-- Written by write_reference.py. Edit the code's help and docstrings, and run that. -->

Every [command](#commands), [public name](#python) and [setting](#settings).

## Commands

| A `TARGET` is | Example |
|---|---|
| a shipped experiment | `frog` (see `critterlab list`) |
| an experiment or a body file | `mine.toml` |
| a [world of your own](worlds.md) | `hover.py`, or in Python its class or an instance |
| a [Gymnasium environment](gymnasium.md) | `gym:CartPole-v1` |

Progress goes to stderr. The exit status is 0, 2 for bad input, and 130 after Ctrl-C.
"""
SETTINGS = """\
## Settings

These are the defaults of a bare file. `critterlab list TARGET` gives a target's own values.
`--set KEY=VALUE` takes a dotted key, such as `world.gravity`, or only its last part if that is
unambiguous. An experiment file may also have a `description`, and `extends = "TARGET"`.
"""


def table(header: str, rows: Iterable[Iterable[str]]) -> str:
    names = header.split()
    lines = ([" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in [names, *rows])
    first, *rest = (f"| {' | '.join(line)} |\n" for line in lines)
    return "".join([first, "|---" * len(names) + "|\n", *rest])


def commands() -> Iterator[str]:
    for name, command in typer.main.get_command(application()).commands.items():
        yield f"### `critterlab {name}`\n\n{command.help}\n"
        yield table("Takes Meaning", ((usage(each), each.help or "") for each in command.params))


def usage(parameter) -> str:
    if parameter.param_type_name == "argument":
        text = parameter.name.upper() + "..." * (parameter.nargs == -1)
        return f"`{text}`" if parameter.required else f"`[{text}]`"
    return " / ".join(f"`{each}`" for each in (*parameter.opts, *parameter.secondary_opts))


def call(name: str, function: object) -> str:
    signature = inspect.signature(function)
    bare = [
        each.replace(annotation=each.empty)
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    return f"`{name}{inspect.Signature(bare)}`"


def about(thing: object) -> str:
    return (getattr(thing, "__doc__", None) or "").strip()


def python() -> Iterator[str]:
    public = {name: getattr(critterlab, name) for name in critterlab.__all__}
    functions = {name: each for name, each in public.items() if not inspect.isclass(each)}
    maths = {name for name, each in functions.items() if ".kernel" in each.__module__}
    yield (
        "## Python\n\nAll are in `critterlab`. What a command's function returns prints as text, "
        'shows itself in a notebook,\nand gives the keys of `--json`, as in `run["holdout"]`.\n'
    )
    for title, names in (("Functions", functions.keys() - maths), ("Maths on lane values", maths)):
        yield f"### {title}\n"
        yield table("Call Does", ((call(n, public[n]), about(public[n])) for n in sorted(names)))
    yield "### Classes\n"
    classes = sorted(public.keys() - functions.keys())
    yield table("Name Is", (row for name in classes for row in members(name, public[name])))


def members(name: str, kind: type) -> Iterator[tuple[str, str]]:
    is_built_by_users = kind.__module__.endswith("shapes") or name in ("Live", "Visible")
    is_generated = about(kind).startswith(f"{name}(")
    yield call(name, kind) if is_built_by_users else f"`{name}`", about(kind) * (not is_generated)
    for member, method in vars(kind).items():
        if inspect.isfunction(method) and member[0] != "_" and method.__doc__:
            yield call(f"{name}.{member}", method), about(method)


def settings() -> Iterator[str]:
    schemas = {
        "The search: the top level": Plan,
        **{f'`[strategy]` with `name = "{name}"`': each for name, each in STRATEGIES.items()},
        **{f'`[world]` with `name = "{name}"`': world_class(name) for name in WORLDS},
        '`[world]` with `name = "gym"`': Environment,
        "`[world.blend]`, of a Dreamable": resolve_name("critterlab.worlds.dreamable:Blend"),
        **{
            f"`[learn]`, for a {each.protocol.partition(':')[2]}": resolve_name(each.recipe)
            for each in _FAMILIES
        },
        "A study file": Design,
        "A body file": body.Body,
        "Its `[parts.NAME]`": body.Part,
        "A part's `circles.NAME`": body.Touch,
        "Each of a part's `marks`": body.Mark,
        "Its `[joints.NAME]`": body.Joint,
    }
    yield SETTINGS
    for title, schema in schemas.items():
        fields = schema.model_fields.items()
        rows = (
            (f"`{name}`", default(it), limits(it), meaning(schema, name)) for name, it in fields
        )
        yield f"### {title}\n"
        yield table("Key Default Limits Meaning", rows)


def default(field) -> str:
    if field.is_required():
        return "required"
    value = to_jsonable_python(field.get_default(call_default_factory=True))
    return (
        "a table"
        if isinstance(value, dict)
        else "none"
        if value is None
        else f"`{json.dumps(value)}`"
    )


def limits(field) -> str:
    bounds = [
        f"{sign} {getattr(mark, key):,}"
        for mark in field.metadata
        for key, sign in LIMITS.items()
        if hasattr(mark, key)
    ]
    choices = [each for each in getattr(field.annotation, "__args__", ()) if isinstance(each, str)]
    return ", ".join(bounds + choices)


def reference() -> str:
    return "\n".join([OPENING, *commands(), *python(), *settings()])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
