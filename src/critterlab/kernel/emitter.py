"""Writes LLVM IR while a program's Python runs once on symbolic values."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numpy.typing import NDArray

from critterlab.errors import LaneError
from critterlab.kernel.primitives import WHOLE, Emit, Kind

WORD = WHOLE.llvm
_current: ContextVar["Emitter | None"] = ContextVar("emitter", default=None)


@dataclass
class Scope:
    """A program or a loop's body. Values made in it are valid only while it is open."""

    is_open: bool = True


@dataclass(frozen=True, slots=True)
class Symbol:
    """A value that will exist at run time: a vector, or one scalar that all lanes share."""

    llvm: ir.Value
    scope: Scope


Value = Symbol | NDArray[Any]


@dataclass(frozen=True, eq=False)
class _Splat(ir.Value):  # type: ignore[misc]
    """One constant in every lane. llvmlite would write each lane out, which is slow."""

    type: ir.VectorType
    constant: ir.Constant

    def get_reference(self) -> str:
        return f"splat ({self.constant})"


def is_vector(value: ir.Value) -> bool:
    return isinstance(value.type, ir.VectorType)


def tracing() -> "Emitter | None":
    """The emitter at work, or None where lane values are being computed with NumPy."""
    return _current.get()


def emitter() -> "Emitter":
    if (current := _current.get()) is None:
        raise LaneError("A lane value was kept after its step ended. Keep it in the state instead.")
    return current


class Emitter:
    def __init__(self, builder: ir.IRBuilder, width: int, scratch: ir.Value) -> None:
        self.builder = builder
        self.width = width
        self.scratch_columns = 0
        self._scratch = scratch
        self._scope = Scope()
        self._made: dict[Hashable, Symbol] = {}

    @contextmanager
    def scope(self) -> Iterator[None]:
        outer, self._scope = self._scope, Scope()
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)
            self._scope.is_open = False
            self._scope = outer

    def symbol(self, value: ir.Value) -> Symbol:
        return Symbol(value, self._scope)

    def operand(self, value: Value, kind: Kind) -> ir.Value:
        if not isinstance(value, Symbol):
            if value.size != 1:
                raise LaneError("A NumPy array cannot be used in a step. Use a list of numbers.")
            return ir.Constant(kind.llvm, value.item())
        if not value.scope.is_open:
            raise LaneError(
                "A lane value made inside `repeat` was used after it. Return it from the body."
            )
        return value.llvm

    def operation(self, emit: Emit, operands: list[tuple[Value, Kind]]) -> Symbol:
        """Worlds work the same things out many times over, and each is written only once."""
        key = emit, *(v.llvm if isinstance(v, Symbol) else (v.tobytes(), k) for v, k in operands)
        if (made := self._made.get(key)) is None or not made.scope.is_open:
            values = [self.operand(*each) for each in operands]
            if any(map(is_vector, values)):
                values = [self.splat(value) for value in values]
            made = self._made[key] = self.symbol(emit(self.builder, *values))
        return made

    def vector_type(self, kind: Kind) -> ir.Type:
        return ir.VectorType(kind.llvm, self.width) if self.width > 1 else kind.llvm

    def splat(self, value: ir.Value) -> ir.Value:
        if is_vector(value) or self.width == 1:
            return value
        vector = ir.VectorType(value.type, self.width)
        if isinstance(value, ir.Constant):
            return _Splat(vector, value)
        blank = ir.Constant(vector, ir.Undefined)
        first = self.builder.insert_element(blank, value, WORD(0))
        return self.builder.shuffle_vector(first, blank, ir.Constant(self.vector_type(WHOLE), None))

    def any(self, mask: ir.Value) -> ir.Value:
        packed = ir.IntType(self.width)
        return self.builder.icmp_unsigned("!=", self.builder.bitcast(mask, packed), packed(0))

    def reserve(self, columns: int) -> ir.Value:
        """The address of `columns` unused vectors in the caller's scratch memory."""
        address = self.column(self._scratch, WORD(self.scratch_columns))
        self.scratch_columns += columns
        return address

    def word(self, base: ir.Value, index: ir.Value) -> ir.Value:
        return self.builder.gep(base, [index], inbounds=True, source_etype=WORD)

    def column(self, base: ir.Value, index: ir.Value) -> ir.Value:
        """The address of a vector in memory that is laid out as [column][lane]."""
        stride = ir.ArrayType(WORD, self.width)
        return self.builder.gep(base, [index], inbounds=True, source_etype=stride)

    def load(self, address: ir.Value, llvm_type: ir.Type = WORD) -> ir.Value:
        return self.builder.load(address, typ=llvm_type, align=4)

    def store(self, address: ir.Value, value: ir.Value) -> None:
        self.builder.store(value, address, align=4)

    @contextmanager
    def loop(self, count: ir.Value, carried: list[ir.Value] | None = None) -> Iterator[ir.Value]:
        """Emit `for index in range(count)`.

        `carried` holds the values from before the loop. Inside, it holds this turn's, which the
        body replaces with the next turn's; afterwards, it holds the last.
        """
        builder, carried = self.builder, [] if carried is None else carried
        before = builder.block
        head, body, after = (builder.append_basic_block() for _ in range(3))
        builder.branch(head)
        builder.position_at_end(head)
        index, *turn = phis = [builder.phi(value.type) for value in (count, *carried)]
        for phi, value in zip(phis, (WORD(0), *carried), strict=True):
            phi.add_incoming(value, before)
        builder.cbranch(builder.icmp_unsigned("<", index, count), body, after)
        builder.position_at_end(body)
        carried[:] = turn
        with self.scope():
            yield index
        for phi, value in zip(phis, (builder.add(index, WORD(1)), *carried), strict=True):
            phi.add_incoming(value, builder.block)
        builder.branch(head)
        builder.position_at_end(after)
        carried[:] = turn
