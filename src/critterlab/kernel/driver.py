"""Wraps a program in the loop that keeps every slot of the vector busy.

    run(cursor, lanes, steps, scratch, then for each argument: data, rows, columns, staging)

A vector has `width` slots. A free slot claims the next lane from `cursor`, which all threads share,
and copies that lane's rows into `staging`. When the lane halts or has taken its `steps`, its rows
are copied back and the slot claims another, so a dead creature never holds a slot.
"""

from dataclasses import dataclass
from typing import NamedTuple

from llvmlite import ir

from critterlab.kernel.emitter import WORD, Emitter
from critterlab.kernel.interleaving import interleave
from critterlab.kernel.memory import CompiledMemory
from critterlab.kernel.primitives import WHOLE
from critterlab.kernel.program import Access, Program

ENTRY = "run"
_POINTER = ir.PointerType()
_IDLE = WORD(0xFFFFFFFF)  # in place of a lane's number: none was left to claim
_FRESH = WORD(0xFFFFFFFE)  # in place of a lane's number: yet to claim one


@dataclass(frozen=True)
class Traced:
    function: ir.Function
    scratch_columns: int  # `scratch` and each `staging` hold columns x width words
    least_columns: list[int]


class _Argument(NamedTuple):
    access: Access
    data: ir.Value
    rows: ir.Value
    columns: ir.Value
    staging: ir.Value


def trace(program: Program, width: int) -> Traced:
    """Run the program's Python once, and give the LLVM function that it describes."""
    quartet = [_POINTER, WORD, WORD, _POINTER]
    signature = ir.FunctionType(ir.VoidType(), quartet * (1 + len(program.arguments)))
    function = ir.Function(ir.Module(), signature, ENTRY)
    function.attributes.add("nounwind")
    function.attributes.alignstack = 64  # or every spilled vector straddles two cache lines
    for pointer in function.args[3:]:
        if pointer.type == _POINTER:
            pointer.add_attribute("noalias")
    driver = _Driver(program, function, width)
    memories = driver.emit_loop()
    if width > 1:
        for block in function.blocks:
            interleave(block)
    return Traced(function, driver.emit.scratch_columns, [m.least_columns for m in memories])


class _Driver:
    def __init__(self, program: Program, function: ir.Function, width: int) -> None:
        self.program = program
        self.cursor, self.lanes, self.steps, scratch = function.args[:4]
        self.arguments = [
            _Argument(access, *function.args[4 * place : 4 * place + 4])
            for place, access in enumerate(program.arguments, start=1)
        ]
        self.builder = ir.IRBuilder(function.append_basic_block())
        self.emit = Emitter(self.builder, width, scratch)
        self.lane_of_slot, self.steps_left = self.emit.reserve(1), self.emit.reserve(1)

    def emit_loop(self) -> list[CompiledMemory]:
        builder, emit, vector = self.builder, self.emit, self.emit.vector_type(WHOLE)
        check, swap, working, step, finish = (builder.append_basic_block() for _ in range(5))
        emit.store(self.lane_of_slot, emit.splat(_FRESH))
        emit.store(self.steps_left, emit.splat(WORD(0)))
        builder.branch(check)

        builder.position_at_end(check)
        busy, done = self._status(WORD(0), vector)
        builder.cbranch(emit.any(done), swap, working)

        builder.position_at_end(swap)
        with emit.loop(WORD(emit.width)) as slot, builder.if_then(self._status(slot, WORD)[1]):
            self._swap(slot)
        builder.branch(check)

        builder.position_at_end(working)
        builder.cbranch(emit.any(busy), step, finish)

        builder.position_at_end(step)
        with emit.scope():
            memories = [self._memory(argument) for argument in self.arguments]
            self.program.body(*memories)
        left = builder.sub(emit.load(self.steps_left, vector), emit.splat(WORD(1)))
        emit.store(self.steps_left, left)
        builder.branch(check)

        builder.position_at_end(finish)
        builder.ret_void()
        return memories

    @staticmethod
    def _memory(argument: _Argument) -> CompiledMemory:
        shared = argument.access is Access.TABLE
        base = argument.data if shared else argument.staging
        return CompiledMemory(base, argument.columns, shared=shared)

    def _status(self, slot: ir.Value, words: ir.Type) -> tuple[ir.Value, ir.Value]:
        """Whether one slot, or a vector of them, has a lane; and whether that lane is done."""
        builder, emit = self.builder, self.emit

        def test(base: ir.Value, relation: str, value: ir.Value) -> ir.Value:
            loaded = emit.load(emit.word(base, slot), words)
            against = value if words == WORD else emit.splat(value)
            return builder.icmp_unsigned(relation, loaded, against)

        busy = test(self.lane_of_slot, "!=", _IDLE)
        done = test(self.steps_left, "==", WORD(0))
        if self.program.halts:
            done = builder.or_(done, test(self.arguments[0].staging, "!=", WORD(0)))
        return busy, builder.and_(busy, done)

    def _swap(self, slot: ir.Value) -> None:
        builder, emit = self.builder, self.emit
        old = emit.load(emit.word(self.lane_of_slot, slot))
        with builder.if_then(builder.icmp_unsigned("<", old, self.lanes)):
            self._copy(slot, old, inward=False)
        new = builder.atomic_rmw("add", self.cursor, WORD(1), "monotonic")
        exists = builder.icmp_unsigned("<", new, self.lanes)
        emit.store(emit.word(self.lane_of_slot, slot), builder.select(exists, new, _IDLE))
        emit.store(emit.word(self.steps_left, slot), self.steps)
        with builder.if_then(exists):
            self._copy(slot, new, inward=True)

    def _copy(self, slot: ir.Value, lane: ir.Value, *, inward: bool) -> None:
        builder, emit = self.builder, self.emit
        for access, data, rows, columns, staging in self.arguments:
            if access is Access.TABLE or (access is Access.READ and not inward):
                continue
            row = lane
            if access is Access.READ:
                row = builder.udiv(lane, builder.udiv(self.lanes, rows))
            start = emit.word(data, builder.mul(row, columns))
            with emit.loop(columns) as column:
                home = emit.word(start, column)
                staged = emit.word(emit.column(staging, column), slot)
                source, destination = (home, staged) if inward else (staged, home)
                emit.store(destination, emit.load(source))
