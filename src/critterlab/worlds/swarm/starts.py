"""A flock's start, from a CSV of x, y, vx and vy as a person or a spreadsheet saves it."""

import csv
import io
import re
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from critterlab.errors import CritterlabError
from critterlab.settings import read_text
from critterlab.worlds.swarm.world import MAX_BIRDS

COLUMNS = ("x", "y", "vx", "vy")
LARGEST = 1e6  # beyond it, float32 no longer places a bird
_TITLE_ROWS = 100  # the header must come within these
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_NOT_OF_A_NAME = re.compile(r"\(.*\)|\[.*\]|[\W_]")  # "V_x (m/s)" is vx

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells


def read_start(path: Path) -> NDArray[np.float64]:
    """(birds, 4)"""
    header, rows = _table(path)
    if not 1 <= len(rows) <= MAX_BIRDS:
        count = "too many" if rows else "no"
        raise CritterlabError(f"{path} has {count} birds. It needs from 1 to {MAX_BIRDS:,}.")
    places = [header.index(column) for column in COLUMNS]
    cells: dict[str, str] = {}
    for number, row in rows:
        if any(row[len(header) :]):
            raise CritterlabError(
                f"{path}, row {number}: it has more cells than the header. If its decimal mark is "
                "a comma, separate the cells with semicolons."
            )
        padded = row + [""] * len(header)
        cells |= {f"{path}, row {number}: {header[place]}": padded[place] for place in places}
    # A comma is the decimal mark only in a file that never uses a point.
    mark = "." if any("." in cell for cell in cells.values()) else ","
    numbers = [_number(cell, mark, where) for where, cell in cells.items()]
    return np.reshape(numbers, (-1, len(COLUMNS)))


def _table(path: Path) -> tuple[list[str], list[Row]]:
    """The header's names and the rows below it, by the separator that finds the most columns."""
    text = read_text(path)
    try:
        number, names, rows = max(
            (_under_header(text, separator) for separator in ",;\t|"),
            key=lambda found: _known(found[1]),
        )
    except csv.Error as error:
        raise CritterlabError(f"{path} is not a CSV file: {error}.") from None
    if not _known(names):
        raise CritterlabError(f"{path} has no header. Its first row must be: {','.join(COLUMNS)}")
    for column in COLUMNS:
        if (count := names.count(column)) != 1:
            raise CritterlabError(
                f"{path}, row {number}: the column '{column}' is "
                f"{'there twice' if count else 'missing'}. It needs one each of x, y, vx and vy."
            )
    return names, rows


def _under_header(text: str, separator: str) -> tuple[int, list[str], list[Row]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    numbered = ((number, [cell.strip() for cell in row]) for number, row in enumerate(reader, 1))
    best: tuple[int, list[str]] = 0, []
    for number, row in islice(numbered, _TITLE_ROWS):
        names = [_NOT_OF_A_NAME.sub("", cell).lower() for cell in row]
        if _known(names) > _known(best[1]):
            best = number, names
        if _known(names) == len(COLUMNS):
            break
    filled = ((number, row) for number, row in numbered if any(row))
    return *best, list(islice(filled, MAX_BIRDS + 1))


def _known(names: list[str]) -> int:
    return len(set(names) & set(COLUMNS))


def _number(cell: str, mark: str, where: str) -> float:
    plain = cell.replace(mark, ".").replace("\N{MINUS SIGN}", "-")
    if not _NUMBER.fullmatch(plain):
        shown = repr(cell[:40]) if cell else "empty"
        raise CritterlabError(f"{where} is {shown}, but must be a number, such as 12.5.")
    if abs(value := float(plain)) > LARGEST:
        raise CritterlabError(f"{where} is {value:g}, but must be within ±{LARGEST:,.0f}.")
    return value
