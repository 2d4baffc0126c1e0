"""How a program reads and writes its caller's arrays. No index can reach outside them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from critterlab.errors import LaneError
from critterlab.kernel.emitter import WORD, emitter, is_vector
from critterlab.kernel.lanes import Lanes, emitted, from_array, from_bits, to_bits, whole
from critterlab.kernel.maths import minimum
from critterlab.kernel.primitives import FLOAT, WHOLE, Kind
from critterlab.kernel.trees import Layout

T = TypeVar("T")
Index = int | Lanes


class Memory(ABC):
    """A run of 32-bit words, as one lane sees it: its own row, or a table that all lanes share."""

    def __init__(self, size: Lanes) -> None:
        self.size = size

    def __getitem__(self, index: Index) -> Lanes:
        return self.read(index, FLOAT)

    def __setitem__(self, index: Index, value: Lanes) -> None:
        self._store(self._clamped(index, 1), 0, to_bits(value))

    def read(self, index: Index, kind: Kind) -> Lanes:
        return self.window(index, [kind])[0]

    def window(self, start: Index, kinds: Iterable[Kind]) -> list[Lanes]:
        """Neighbouring words, one for each of `kinds`, for the price of one bounds check."""
        kinds = list(kinds)
        first = self._clamped(start, len(kinds))
        return [from_bits(self._load(first, offset), kind) for offset, kind in enumerate(kinds)]

    def write(self, start: Index, values: Iterable[Lanes]) -> None:
        words = [to_bits(value) for value in values]
        first = self._clamped(start, len(words))
        for offset, word in enumerate(words):
            self._store(first, offset, word)

    def unpack(self, layout: Layout[T]) -> T:
        return layout.build(self.window(0, layout.kinds.values()))

    def pack(self, layout: Layout[T], tree: T) -> None:
        self.write(0, layout.flatten(tree))

    def _clamped(self, start: Index, count: int) -> Lanes:
        self._needs(count + (start if isinstance(start, int) else 0))
        if isinstance(start, int):
            return whole(start)
        return minimum(whole(start), self.size - count)

    @abstractmethod
    def _needs(self, columns: int) -> None:
        """Note that the caller's array must have at least this many columns."""

    @abstractmethod
    def _load(self, first: Lanes, offset: int) -> Lanes: ...

    @abstractmethod
    def _store(self, first: Lanes, offset: int, word: Lanes) -> None: ...


class ArrayMemory(Memory):
    """For the NumPy target: `words[rows[lane], column]`."""

    def __init__(self, words: NDArray[np.uint32], rows: NDArray[np.intp] | int) -> None:
        super().__init__(whole(words.shape[1]))
        self._words, self._rows = words, rows

    def _needs(self, columns: int) -> None:
        if columns > self._words.shape[1]:
            raise ValueError(f"needs {columns} columns, but got {self._words.shape[1]}")

    def _load(self, first: Lanes, offset: int) -> Lanes:
        return from_array(self._words[self._rows, first.numpy() + offset])

    def _store(self, first: Lanes, offset: int, word: Lanes) -> None:
        self._words[self._rows, first.numpy() + offset] = word.numpy()


class CompiledMemory(Memory):
    """A shared table as it lies, or the lanes' own rows staged as [column][lane]."""

    def __init__(self, base: ir.Value, columns: ir.Value, *, shared: bool) -> None:
        super().__init__(emitted(columns, WHOLE))
        self.least_columns = 0
        self._base, self._shared = base, shared

    def _needs(self, columns: int) -> None:
        self.least_columns = max(self.least_columns, columns)

    def _address(self, first: ir.Value, offset: int) -> ir.Value:
        locate = emitter().word if self._shared else emitter().column
        return locate(locate(self._base, first), WORD(offset))

    def _load(self, first: Lanes, offset: int) -> Lanes:
        emit, index = emitter(), first.llvm()
        if not is_vector(index):
            loaded = WORD if self._shared else emit.vector_type(WHOLE)
            return emitted(emit.load(self._address(index, offset), loaded), WHOLE)
        gathered = ir.Constant(emit.vector_type(WHOLE), ir.Undefined)
        for lane in map(WORD, range(emit.width)):
            address = self._address(emit.builder.extract_element(index, lane), offset)
            word = emit.load(address if self._shared else emit.word(address, lane))
            gathered = emit.builder.insert_element(gathered, word, lane)
        return emitted(gathered, WHOLE)

    def _store(self, first: Lanes, offset: int, word: Lanes) -> None:
        if self._shared or is_vector(first.llvm()):
            raise LaneError("A lane writes only its own row, at an index that all lanes share.")
        emitter().store(self._address(first.llvm(), offset), emitter().splat(word.llvm()))
