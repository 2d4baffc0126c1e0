"""A course is a uint32 seed. Its top two bits name its split, so the splits can never overlap."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from critterlab.errors import CritterlabError

Courses = NDArray[np.uint32]
SPLIT_SIZE = 2**30
MAX_COURSES = 10_000_000


class Split(IntEnum):
    SHOWCASE = 0
    HOLDOUT = 1
    VALIDATION = 2
    TRAINING = 3

    def courses(self, count: int, offset: int = 0) -> Courses:
        if not 1 <= count <= MAX_COURSES:
            raise CritterlabError(f"courses is {count:,}, but must be from 1 to {MAX_COURSES:,}.")
        if not 0 <= offset <= SPLIT_SIZE - count:
            raise CritterlabError(
                f"The course seed is {offset:,}, but must be from 0 to {SPLIT_SIZE - count:,}."
            )
        return np.arange(count, dtype=np.uint32) + np.uint32(self * SPLIT_SIZE + offset)

    def sample(self, count: int, random: np.random.Generator) -> Courses:
        return random.integers(SPLIT_SIZE, size=count, dtype=np.uint32) | np.uint32(self << 30)
