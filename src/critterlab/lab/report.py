"""What every public function returns."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from critterlab.runs.files import to_json


class Report(ABC):
    """It prints as text, gives the keys of `--json`, and shows itself in a notebook."""

    @abstractmethod
    def as_json(self) -> dict[str, Any]: ...

    @abstractmethod
    def __str__(self) -> str: ...

    def json(self) -> str:
        return to_json(self.as_json(), indent=None)

    def __getitem__(self, key: str) -> Any:
        return self.as_json()[key]

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"


def text_table(rows: Sequence[Mapping[str, Any]]) -> str:
    """Aligned columns under the first row's keys."""
    lines = [list(rows[0]), *([_text(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _text(value: Any) -> str:
    return f"{value:,.5g}" if isinstance(value, float) else str(value)
