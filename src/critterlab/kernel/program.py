"""A program is a Python function of memories, run once a step for every lane."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint32]


class Access(Enum):
    """How the lanes use one of the caller's float32 or uint32 arrays."""

    UPDATE = "update"  # (lanes, n): each lane reads and writes its own row
    READ = "read"  # (rows, n): the lanes fall into `rows` equal runs, and each run reads one row
    TABLE = "table"  # any shape: every lane reads all of it, flattened


@dataclass(frozen=True)
class Program:
    """`body` gets one `Memory` for each of `arguments`. The first is UPDATE, and counts the lanes.

    If the program `halts`, a lane takes no step while the first word of that row is not zero.
    """

    body: Callable[..., None]
    arguments: Sequence[Access]
    halts: bool = False

    def as_words(self, arrays: Sequence[NDArray[Any]]) -> list[Words]:
        """The caller's arrays as two-dimensional views of 32-bit words."""
        lanes, views = len(arrays[0]), []
        for access, array in zip(self.arguments, arrays, strict=True):
            if array.dtype not in (np.float32, np.uint32) or not array.flags.c_contiguous:
                raise ValueError(f"expected a contiguous float32 or uint32 array: {array.dtype}")
            words = array.view(np.uint32)
            if access is Access.TABLE:
                words = words.reshape(1, words.size)
            rows, _ = words.shape
            if rows != lanes and (access is Access.UPDATE or not rows or lanes % rows):
                raise ValueError(f"an array of {rows} rows cannot serve {lanes} lanes")
            views.append(words)
        return views


class Kernel(ABC):
    """A program made ready for one target. Every target gives the same bits."""

    @abstractmethod
    def bind(self, *arrays: NDArray[Any], threads: int = 1) -> Callable[[int], None]:
        """Check the arrays once. The result runs any number of steps on them, in place."""

    def __call__(self, *arrays: NDArray[Any], steps: int = 1, threads: int = 1) -> None:
        self.bind(*arrays, threads=threads)(steps)


Target = Callable[[Program], Kernel]
