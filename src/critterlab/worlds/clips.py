"""Recorded clips: what happened in a world, frame by frame. The files are in docs/clips.md."""

import csv
import io
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from critterlab.errors import CritterlabError
from critterlab.worlds.courses import Courses

MAX_NUMBERS = 500_000_000  # in one recording: 2 GB
MAX_CSV_ROWS = 10_000_000


@dataclass(frozen=True)
class Clips:
    """Frame 0 is the start. Frames from a clip's length on are NaN."""

    courses: Courses  # (clips,)
    lengths: NDArray[np.integer[Any]]  # (clips,)
    variables: Mapping[str, NDArray[np.float32]]  # (clips, frames) or (clips, frames, birds)

    def last_frame(self, name: str) -> NDArray[np.float32]:
        return self.variables[name][np.arange(len(self.courses)), self.lengths - 1]

    def as_npz(self) -> bytes:
        arrays: dict[str, Any] = {**self.variables, "_course": self.courses}
        file = io.BytesIO()
        np.savez(file, **arrays, _length=self.lengths)
        return file.getvalue()

    def as_csv(self) -> bytes:
        """One row for each frame, or for each bird in each frame."""
        shape = next(iter(self.variables.values())).shape
        if (rows := int(self.lengths.sum() * np.prod(shape[2:]))) > MAX_CSV_ROWS:
            raise CritterlabError(
                f"These clips are {rows:,} rows, but a CSV's limit is {MAX_CSV_ROWS:,}. Use .npz."
            )
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow([*("course", "tick", "bird")[: len(shape)], *self.variables])
        for clip, (course, length) in enumerate(zip(self.courses, self.lengths, strict=True)):
            places = np.indices((length, *shape[2:])).reshape(len(shape) - 1, -1)
            values = (each[clip, :length].ravel().astype(str) for each in self.variables.values())
            writer.writerows((course, *row) for row in zip(*places, *values, strict=True))
        return text.getvalue().encode()


@runtime_checkable
class Recorder(Protocol):
    """A world that has its own way to make clips. Any other is recorded under random play."""

    def record(self, courses: Courses, ticks: int, threads: int = 1) -> Clips: ...


def require_room(clips: int, frames: int, numbers_a_frame: int) -> None:
    if (numbers := clips * frames * numbers_a_frame) > MAX_NUMBERS:
        raise CritterlabError(
            f"{clips:,} clips of {frames - 1:,} ticks are {numbers:,} numbers, but the limit is "
            f"{MAX_NUMBERS:,}. Record fewer clips or ticks."
        )
