"""Writes that are all or nothing, and reads that notice damage."""

import csv
import hashlib
import io
import json
import os
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from math import isfinite
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from critterlab.errors import CritterlabError

Arrays = dict[str, NDArray[Any]]
PARTIAL = ".partial"
_CHECKSUM = "sha256"


def write_bytes(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{path.name}{PARTIAL}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _replace(partial, path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise CritterlabError(f"{path} cannot be written: {error.strerror}.") from None


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8"))


def to_json(data: Any, indent: int | None = 1) -> str:
    """Strict JSON, in which a number that is not finite is null."""
    return json.dumps(_finite(data), indent=indent, ensure_ascii=False)


def write_json(path: Path, data: Any) -> None:
    write_text(path, to_json(data) + "\n")


def read_json(path: Path, fix: str) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        raise damaged(path, fix) from None


def to_csv(rows: Iterable[Mapping[str, Any]]) -> str:
    """A number that is not finite is blank, and no text can be taken for a formula."""
    table = list(rows)
    columns = list({name: None for row in table for name in row})
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(name)) for name in columns] for row in table)
    return text.getvalue()


def write_arrays(path: Path, arrays: Arrays) -> None:
    plain = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    write_bytes(path, safetensors.numpy.save(plain, {_CHECKSUM: _checksum(plain)}))


def read_arrays(path: Path, fix: str) -> Arrays:
    try:
        with safetensors.safe_open(path, "numpy") as file:
            names, metadata = file.keys(), file.metadata()
            arrays = {name: file.get_tensor(name) for name in names}
    except (OSError, safetensors.SafetensorError):
        raise damaged(path, fix) from None
    if metadata != {_CHECKSUM: _checksum(arrays)}:
        raise damaged(path, fix)
    return arrays


def damaged(path: Path, fix: str) -> CritterlabError:
    return CritterlabError(f"{path} is {'damaged' if path.exists() else 'missing'}. {fix}")


def _checksum(arrays: Arrays) -> str:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name}{array.dtype}{array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()


def _replace(source: Path, destination: Path) -> None:
    for pause in (0.01, 0.05, 0.2, 1.0):
        with suppress(PermissionError):  # Windows refuses while a reader has the file open
            source.replace(destination)
            return
        time.sleep(pause)
    source.replace(destination)


def _finite(data: Any) -> Any:
    if isinstance(data, np.ndarray | np.generic):
        data = data.tolist()
    if isinstance(data, Mapping):
        return {key: _finite(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_finite(value) for value in data]
    return None if isinstance(data, float) and not isfinite(data) else data


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    if isinstance(value, float | np.floating):
        return "" if not isfinite(value) else int(value) if float(value).is_integer() else value
    return value
