"""The primitives, each with its NumPy form and its LLVM form. All else is built from them.

Both forms must give the same bits. So there is no fused multiply-add and no platform maths, and
the cases that C leaves open (a float too large for an integer, NaN in a comparison) are pinned.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np
from llvmlite import ir
from llvmlite.ir import IRBuilder as Builder


class Kind(Enum):
    """What a lane holds."""

    FLOAT = np.dtype(np.float32)
    WHOLE = np.dtype(np.uint32)
    BOOL = np.dtype(np.bool_)

    @property
    def llvm(self) -> ir.Type:
        return _LLVM_TYPES[self]


FLOAT, WHOLE, BOOL = Kind.FLOAT, Kind.WHOLE, Kind.BOOL
_LLVM_TYPES = {FLOAT: ir.FloatType(), WHOLE: ir.IntType(32), BOOL: ir.IntType(1)}

Emit = Callable[..., ir.Value]


@dataclass(frozen=True)
class Primitive:
    numpy: Callable[..., Any]
    llvm: dict[Kind, Emit]  # by the kind of the last operand
    gives: Kind | None = None  # None: the kind of the last operand


def _shaped_like(value: ir.Value, kind: Kind) -> ir.Type:
    if isinstance(value.type, ir.VectorType):
        return ir.VectorType(kind.llvm, value.type.count)
    return kind.llvm


def _intrinsic(name: str) -> dict[Kind, Emit]:
    def emit(builder: Builder, x: ir.Value) -> ir.Value:
        suffix = f"v{x.type.count}f32" if isinstance(x.type, ir.VectorType) else "f32"
        signature = ir.FunctionType(x.type, [x.type])
        function = builder.module.declare_intrinsic(f"llvm.{name}.{suffix}", (), signature)
        return builder.call(function, [x])

    return {FLOAT: emit}


def _comparison(numpy: Callable[..., Any], symbol: str) -> Primitive:
    def floats(builder: Builder, a: ir.Value, b: ir.Value) -> ir.Value:
        compare = builder.fcmp_unordered if symbol == "!=" else builder.fcmp_ordered
        return compare(symbol, a, b)

    def integers(builder: Builder, a: ir.Value, b: ir.Value) -> ir.Value:
        return builder.icmp_unsigned(symbol, a, b)

    return Primitive(numpy, {FLOAT: floats, WHOLE: integers, BOOL: integers}, BOOL)


def _cast(numpy: Callable[..., Any], cast: Emit, takes: Kind, gives: Kind) -> Primitive:
    def emit(builder: Builder, x: ir.Value) -> ir.Value:
        return cast(builder, x, _shaped_like(x, gives))

    return Primitive(numpy, {takes: emit}, gives)


def _logic(numpy: Callable[..., Any], emit: Emit) -> Primitive:
    return Primitive(numpy, {WHOLE: emit, BOOL: emit})


ADD = Primitive(np.add, {FLOAT: Builder.fadd, WHOLE: Builder.add})
SUBTRACT = Primitive(np.subtract, {FLOAT: Builder.fsub, WHOLE: Builder.sub})
MULTIPLY = Primitive(np.multiply, {FLOAT: Builder.fmul, WHOLE: Builder.mul})
DIVIDE = Primitive(np.divide, {FLOAT: Builder.fdiv})
NEGATE = Primitive(np.negative, {FLOAT: Builder.fneg})
ABSOLUTE = Primitive(np.abs, _intrinsic("fabs"))
SQRT = Primitive(np.sqrt, _intrinsic("sqrt"))
FLOOR = Primitive(np.floor, _intrinsic("floor"))
LESS = _comparison(np.less, "<")
LESS_OR_EQUAL = _comparison(np.less_equal, "<=")
EQUAL = _comparison(np.equal, "==")
NOT_EQUAL = _comparison(np.not_equal, "!=")
AND = _logic(np.bitwise_and, Builder.and_)
OR = _logic(np.bitwise_or, Builder.or_)
XOR = _logic(np.bitwise_xor, Builder.xor)
SHIFT_LEFT = Primitive(np.left_shift, {WHOLE: Builder.shl})
SHIFT_RIGHT = Primitive(np.right_shift, {WHOLE: Builder.lshr})
SELECT = Primitive(np.where, dict.fromkeys(Kind, Builder.select))
WHOLE_TO_FLOAT = _cast(lambda x: x.astype(np.float32), Builder.uitofp, WHOLE, FLOAT)
# Defined for 0 <= x < 2**32 only; `lanes.whole` saturates around it.
TRUNCATE = _cast(lambda x: x.astype(np.uint32), Builder.fptoui, FLOAT, WHOLE)
FLOAT_TO_BITS = _cast(lambda x: x.view(np.uint32), Builder.bitcast, FLOAT, WHOLE)
BITS_TO_FLOAT = _cast(lambda x: x.view(np.float32), Builder.bitcast, WHOLE, FLOAT)
