"""Loops that stay loops when compiled. A Python `for` works too, but is unrolled."""

from collections.abc import Callable
from typing import TypeVar

from critterlab.errors import LaneError
from critterlab.kernel.emitter import WORD, is_vector, tracing
from critterlab.kernel.lanes import Lanes, emitted, real, whole
from critterlab.kernel.primitives import FLOAT, WHOLE
from critterlab.kernel.trees import Layout

T = TypeVar("T")
_UNEVEN = "`repeat` needs one count for all lanes. Repeat to the largest, and use `where`."


def repeat(count: int | Lanes, body: Callable[[Lanes, T], T], start: T) -> T:
    """`value = body(index, value)`, `count` times over. The value is any nest of lane values."""
    layout = Layout(start)
    values = layout.flatten(start)
    if (emit := tracing()) is None:
        if (turns := whole(count).numpy()).ndim:
            raise LaneError(_UNEVEN)
        for turn in range(turns):
            values = layout.flatten(body(whole(turn), layout.build(values)))
        return layout.build(values)

    if is_vector(limit := whole(count).llvm()):
        raise LaneError(_UNEVEN)
    carried = [emit.splat(value.llvm()) for value in values]
    with emit.loop(limit, carried) as index:
        current = layout.build(map(emitted, carried, layout.kinds.values()))
        values = layout.flatten(body(emitted(index, WHOLE), current))
        carried[:] = [emit.splat(value.llvm()) for value in values]
    return layout.build(map(emitted, carried, layout.kinds.values()))


def tabulate(count: int, body: Callable[[Lanes], Lanes]) -> list[Lanes]:
    """`[body(index) for index in range(count)]`, as floats, with `body` compiled only once."""
    if (emit := tracing()) is None:
        return [real(body(whole(index))) for index in range(count)]
    results = emit.reserve(count)
    with emit.loop(WORD(count)) as index:
        result = real(body(emitted(index, WHOLE)))
        emit.store(emit.column(results, index), emit.splat(result.llvm()))
    addresses = (emit.column(results, WORD(index)) for index in range(count))
    return [emitted(emit.load(at, emit.vector_type(FLOAT)), FLOAT) for at in addresses]
