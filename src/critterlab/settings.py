"""Settings as users write them: read from TOML, checked, and explained when they are wrong."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from critterlab.errors import CritterlabError, suggestion

SHIPPED = Path(__file__).parent / "shipped"
MAX_FILE_BYTES = 20_000_000

Table = dict[str, Any]
S = TypeVar("S", bound="Settings")


def fold(name: Any) -> Any:
    """`Stall-Seconds` and `stall_seconds` are one name."""
    return "_".join(name.lower().replace("-", " ").split()) if isinstance(name, str) else name


Name = Annotated[str, BeforeValidator(fold)]


class Settings(BaseModel):
    """A frozen group of settings. The docstring under a field is what `critterlab list` shows."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, use_attribute_docstrings=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _know_every_key(cls, table: Any) -> Any:
        if not isinstance(table, Mapping):
            return table
        known = {}
        for key, value in table.items():
            if (field := cls.model_fields.get(key)) is None:
                raise ValueError(f"has no setting '{key}'. {suggestion(key, cls.model_fields)}")
            known[key] = fold(value) if get_origin(field.annotation) is Literal else value
        return known

    def table(self) -> Table:
        """Every setting, ready to write as TOML."""
        return self.model_dump(mode="json", exclude_none=True)


def check(schema: type[S], table: Any, source: object, section: str = "") -> S:
    """`table` as `schema`, or one error that names the source, the field and the fix."""
    try:
        return schema.model_validate(table)
    except ValidationError as error:
        raise CritterlabError(f"{source}: {_explain(error.errors()[0], section)}") from None


def read_text(path: Path) -> str:
    """A file that a user wrote, with or without the mark that Windows puts first."""
    try:
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise CritterlabError(f"{path} is {size:,} bytes, but the limit is {MAX_FILE_BYTES:,}.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CritterlabError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise CritterlabError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def read_toml(path: Path) -> Table:
    try:
        table: Table = _fold_keys(tomllib.loads(read_text(path)), path)
    except tomllib.TOMLDecodeError as error:
        raise CritterlabError(f"{path} is not valid TOML: {error}.") from None
    return table


def shipped(folder: str) -> dict[str, Path]:
    """The files that come with critterlab: its "experiments", "bodies" or "studies"."""
    return {path.stem: path for path in sorted((SHIPPED / folder).glob("*.toml"))}


def find_toml(name: str, folder: str, beside: Path = Path()) -> Path:
    """A path that ends in .toml, or else the name of a shipped file."""
    if name.lower().endswith(".toml"):
        return beside / name
    known = shipped(folder)
    if (path := known.get(fold(name).replace("_", "-"))) is None:
        raise CritterlabError(
            f"'{name}' is none of the shipped {folder}. {suggestion(name, known)}"
        )
    return path


def flattened(table: Mapping[str, Any], prefix: str = "") -> Table:
    """Nested tables as dotted keys."""
    flat: Table = {}
    for key, value in table.items():
        nested = isinstance(value, Mapping)
        flat |= flattened(value, f"{prefix}{key}.") if nested else {prefix + key: value}
    return flat


def _fold_keys(value: Any, path: Path) -> Any:
    if isinstance(value, list):
        return [_fold_keys(item, path) for item in value]
    if not isinstance(value, dict):
        return value
    folded = {}
    for key, item in value.items():
        if fold(key) in folded:
            raise CritterlabError(f"{path} sets '{fold(key)}' twice, in two spellings.")
        folded[fold(key)] = _fold_keys(item, path)
    return folded


def _explain(error: ErrorDetails, section: str) -> str:
    field = ".".join(str(part) for part in (section, *error["loc"]) if part != "")
    if error["type"] == "value_error":
        return f"{field or 'it'} {error['ctx']['error']}"
    if error["type"] == "missing":
        return f"{field} is missing. Add it."
    demand = error["msg"].split("should", 1)[-1].split(", unable")[0].split(" after validation")[0]
    for theirs, ours in _PLAINER.items():
        demand = demand.replace(theirs, ours)
    shown = repr(error["input"])
    return (
        f"{field or 'it'} is {shown if len(shown) < 60 else shown[:57] + '...'}, but must{demand}."
    )


_PLAINER = {
    "greater than or equal to": "at least",
    "less than or equal to": "at most",
    "greater than": "above",
    "less than": "below",
    "a valid integer": "a whole number",
    "a valid boolean": "true or false",
    "a valid tuple": "a list",
    "a valid dictionary": "a table",
    "a valid ": "a ",
}
