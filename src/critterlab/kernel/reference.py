"""The NumPy target. It is slow, but `print` and the debugger work, and tests trust it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from critterlab.kernel.memory import ArrayMemory
from critterlab.kernel.program import Access, Kernel, Program


class NumpyKernel(Kernel):
    def __init__(self, program: Program) -> None:
        self._program = program

    def bind(self, *arrays: NDArray[Any], threads: int = 1) -> Callable[[int], None]:
        program, views = self._program, self._program.as_words(arrays)
        lanes = len(views[0])

        def run(steps: int) -> None:
            for _ in range(steps):
                live = np.flatnonzero(views[0][:, 0] == 0) if program.halts else np.arange(lanes)
                if not len(live):
                    return
                memories = (
                    ArrayMemory(words, 0 if access is Access.TABLE else live * len(words) // lanes)
                    for access, words in zip(program.arguments, views, strict=True)
                )
                program.body(*memories)

        return run
