"""Lane values: one number for each of many creatures, written as if it were a single number."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, NoReturn, TypeAlias

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from critterlab.errors import LaneError
from critterlab.kernel import primitives as p
from critterlab.kernel.emitter import Symbol, Value, emitter
from critterlab.kernel.primitives import BOOL, FLOAT, WHOLE, Kind, Primitive

Number: TypeAlias = "Lanes | float"


@dataclass(frozen=True, slots=True, eq=False)
class Lanes:
    """A float32, uint32 or bool in every lane.

    It holds a NumPy array or, while a program is being compiled, a symbol. An operation on arrays
    alone runs at once, which makes NumPy both the reference target and the constant folder.
    """

    value: Value
    kind: Kind

    def __add__(self, other: Number) -> Lanes:
        return apply(p.ADD, *_numbers(self, other))

    def __radd__(self, other: Number) -> Lanes:
        return apply(p.ADD, *_numbers(other, self))

    def __sub__(self, other: Number) -> Lanes:
        return apply(p.SUBTRACT, *_numbers(self, other))

    def __rsub__(self, other: Number) -> Lanes:
        return apply(p.SUBTRACT, *_numbers(other, self))

    def __mul__(self, other: Number) -> Lanes:
        return apply(p.MULTIPLY, *_numbers(self, other))

    def __rmul__(self, other: Number) -> Lanes:
        return apply(p.MULTIPLY, *_numbers(other, self))

    def __truediv__(self, other: Number) -> Lanes:
        return apply(p.DIVIDE, real(self), real(other))

    def __rtruediv__(self, other: Number) -> Lanes:
        return apply(p.DIVIDE, real(other), real(self))

    def __floordiv__(self, other: Number) -> Lanes:
        return apply(p.FLOOR, self / other)

    def __mod__(self, other: Number) -> Lanes:
        return real(self) - (self // other) * real(other)

    def __rmod__(self, other: Number) -> Lanes:
        return real(other) % self

    def __pow__(self, exponent: int) -> Lanes:
        if not isinstance(exponent, Real) or exponent not in range(1, 17):
            raise LaneError("`**` takes a whole power up to 16. Use sqrt(x) or exp(y * log(x)).")
        return self if exponent == 1 else self * self ** (exponent - 1)

    def __neg__(self) -> Lanes:
        return apply(p.NEGATE, real(self))

    def __abs__(self) -> Lanes:
        return apply(p.ABSOLUTE, real(self))

    def __lt__(self, other: Number) -> Lanes:
        return apply(p.LESS, *_numbers(self, other))

    def __le__(self, other: Number) -> Lanes:
        return apply(p.LESS_OR_EQUAL, *_numbers(self, other))

    def __gt__(self, other: Number) -> Lanes:
        return apply(p.LESS, *_numbers(other, self))

    def __ge__(self, other: Number) -> Lanes:
        return apply(p.LESS_OR_EQUAL, *_numbers(other, self))

    def __eq__(self, other: Number) -> Lanes:  # type: ignore[override]
        return apply(p.EQUAL, *_alike(self, other))

    def __ne__(self, other: Number) -> Lanes:  # type: ignore[override]
        return apply(p.NOT_EQUAL, *_alike(self, other))

    def __and__(self, other: Number) -> Lanes:
        return apply(p.AND, *_alike(self, other))

    def __or__(self, other: Number) -> Lanes:
        return apply(p.OR, *_alike(self, other))

    def __xor__(self, other: Number) -> Lanes:
        return apply(p.XOR, *_alike(self, other))

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def __invert__(self) -> Lanes:
        return self ^ (True if self.kind is BOOL else 0xFFFFFFFF)

    def __lshift__(self, places: int) -> Lanes:
        return apply(p.SHIFT_LEFT, *_alike(self, _shift(places)))

    def __rshift__(self, places: int) -> Lanes:
        return apply(p.SHIFT_RIGHT, *_alike(self, _shift(places)))

    def __bool__(self) -> NoReturn:
        raise LaneError(
            "A lane value is many numbers at once, so `if`, `and`, `or`, `not`, `min` and `max` "
            "cannot decide on it. Use where(condition, a, b), &, |, ~, minimum and maximum."
        )

    def __float__(self) -> NoReturn:
        raise LaneError(
            "A lane value is not one number, so `math`, `int` and `float` cannot take it. "
            "Use critterlab's own sin, cos, sqrt, exp, log, atan2 and floor."
        )

    def __index__(self) -> NoReturn:
        raise LaneError(
            "A lane value is not one number, so it cannot count a `range` or index a list. "
            "Go through every item, and keep the one that you want with `where`."
        )

    def __round__(self, _digits: int = 0) -> NoReturn:
        raise LaneError("`round` cannot take a lane value. Use floor(x + 0.5).")

    def __array_function__(self, function: Any, *_: Any) -> NoReturn:
        raise LaneError(
            f"np.{function.__name__} cannot take a lane value. Use operators, `sum`, and "
            "critterlab's own where, clip, minimum and maximum."
        )

    __int__ = __float__
    __array_ufunc__ = None  # so that `np.float32(2) * lanes` comes to __rmul__

    def __repr__(self) -> str:
        shown = "compiled" if isinstance(self.value, Symbol) else self.value
        return f"Lanes({shown})"

    def numpy(self) -> NDArray[Any]:
        if isinstance(self.value, Symbol):
            raise LaneError("A lane value has no numbers yet while it is being compiled.")
        return self.value

    def llvm(self) -> ir.Value:
        return emitter().operand(self.value, self.kind)


def apply(primitive: Primitive, *operands: Lanes) -> Lanes:
    takes = operands[-1].kind
    if takes not in primitive.llvm:
        raise LaneError(
            "&, |, ^, ~ and shifts take conditions or whole numbers, but got a float. "
            "Put each comparison in brackets: (a < b) & (c < d)."
        )
    gives = primitive.gives or takes
    if not any(isinstance(operand.value, Symbol) for operand in operands):
        with np.errstate(all="ignore"):
            return Lanes(np.asarray(primitive.numpy(*(each.value for each in operands))), gives)
    typed = [(operand.value, operand.kind) for operand in operands]
    return Lanes(emitter().operation(primitive.llvm[takes], typed), gives)


def emitted(value: ir.Value, kind: Kind) -> Lanes:
    return Lanes(emitter().symbol(value), kind)


def from_array(array: NDArray[Any]) -> Lanes:
    """Lane values for the NumPy target, from a float32, uint32 or bool array."""
    return Lanes(np.asarray(array), Kind(array.dtype))


def constant(value: Number) -> Lanes:
    """The same float (or truth value) in every lane. A lane value passes through."""
    if isinstance(value, Lanes):
        return value
    if not isinstance(value, Real | np.bool_):
        raise LaneError(f"Expected a number or a lane value, but got {value!r}.")
    kind = BOOL if isinstance(value, bool | np.bool_) else FLOAT
    return Lanes(np.asarray(value, kind.value), kind)


def real(value: Number) -> Lanes:
    """As float32. True is 1."""
    lanes = constant(value)
    if lanes.kind is BOOL:
        return where(lanes, 1.0, 0.0)
    return apply(p.WHOLE_TO_FLOAT, lanes) if lanes.kind is WHOLE else lanes


def whole(value: Number) -> Lanes:
    """As uint32, rounded down. What is out of range saturates, and NaN gives 0."""
    if _is_whole_literal(value):
        return Lanes(np.asarray(value, np.uint32), WHOLE)
    lanes = constant(value)
    if lanes.kind is WHOLE:
        return lanes
    if lanes.kind is BOOL:
        return where(lanes, whole(1), whole(0))
    too_large = lanes >= 2.0**32
    safe = where((lanes > 0.0) & ~too_large, lanes, 0.0)
    return where(too_large, 0xFFFFFFFF, apply(p.TRUNCATE, safe))


def where(condition: Lanes | bool, if_true: Number, if_false: Number) -> Lanes:
    """The `if` of lane values: both sides are computed, and each lane keeps one."""
    mask = constant(condition)
    if mask.kind is not BOOL:
        raise LaneError("`where` takes a condition first, such as `x > 0`, but got a number.")
    return apply(p.SELECT, mask, *_alike(if_true, if_false))


def to_bits(value: Lanes) -> Lanes:
    """The 32-bit word that stands for a value in memory."""
    return apply(p.FLOAT_TO_BITS, value) if value.kind is FLOAT else whole(value)


def from_bits(word: Lanes, kind: Kind) -> Lanes:
    if kind is BOOL:
        return word != 0
    return apply(p.BITS_TO_FLOAT, word) if kind is FLOAT else word


def _is_whole_literal(value: Number) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and 0 <= int(value) < 2**32


def _alike(a: Number, b: Number) -> tuple[Lanes, Lanes]:
    """Both as one kind: whole if a whole lane value meets no fraction, else float or bool."""
    if any(isinstance(x, Lanes) and x.kind is FLOAT for x in (a, b)):
        return real(a), real(b)
    kinds = {constant(x).kind for x in (a, b) if not _is_whole_literal(x)}
    if WHOLE in kinds and FLOAT not in kinds:
        return whole(a), whole(b)
    if constant(a).kind is BOOL and constant(b).kind is BOOL:
        return constant(a), constant(b)
    return real(a), real(b)


def _numbers(a: Number, b: Number) -> tuple[Lanes, Lanes]:
    a, b = _alike(a, b)
    return (real(a), real(b)) if a.kind is BOOL else (a, b)


def _shift(places: int) -> int:
    if not isinstance(places, int) or not 0 <= places < 32:
        raise LaneError(f"A shift must be a Python int from 0 to 31, but is {places!r}.")
    return places
