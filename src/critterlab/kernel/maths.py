"""Maths built from the primitives alone, so that it is the same on every machine.

The polynomials are minimax fits. Each docstring's error is tested against NumPy in float64.
"""

from collections.abc import Sequence
from math import inf, nan, pi

from critterlab.kernel import primitives
from critterlab.kernel.lanes import Lanes, Number, apply, from_bits, real, to_bits, where, whole

# Each is a head with few bits, whose multiples are exact, and the remainder.
_PI = (3.140625, pi - 3.140625)
_LN2 = (0.693359375, -2.12194440e-4)

_SIN = (1.0, -0.16666657, 0.00833301542, -0.000198064789, 2.59975169e-06)
_COS = (1.0, -0.499999318, 0.0416639736, -0.00138557979, 2.31912693e-05)
_TANH_ABOVE = (1.0, 0.134437405, 0.00357069519, 2.1879654e-05, 1.52091109e-08)
_TANH_BELOW = (1.0, 0.467770683, 0.0261610158, 0.000340980992, 8.51385048e-07)
_ATAN = (
    1.0, -0.33331659, 0.199627039, -0.139765818,
    0.0979423354, -0.0577735754, 0.0230401258, -0.00435540296,
)  # fmt: skip
_EXP = (1.0, 1.0, 1 / 2, 1 / 6, 1 / 24, 1 / 120, 1 / 720, 1 / 5040)
_ATANH = (1.0, 1 / 3, 1 / 5, 1 / 7, 1 / 9)


def minimum(a: Number, b: Number) -> Lanes:
    """The smaller. If either is NaN, `a`."""
    return where(b < a, b, a)


def maximum(a: Number, b: Number) -> Lanes:
    """The larger. If either is NaN, `a`."""
    return where(b > a, b, a)


def clip(x: Number, low: Number, high: Number) -> Lanes:
    """NaN stays NaN, so a fault is not hidden."""
    return minimum(maximum(x, low), high)


def floor(x: Number) -> Lanes:
    """Rounded down, as a float."""
    return apply(primitives.FLOOR, real(x))


def mod(x: Number, divisor: Number) -> Lanes:
    """With the sign of the divisor, like Python's `%`."""
    return real(x) % divisor


def sqrt(x: Number) -> Lanes:
    """NaN below 0."""
    return apply(primitives.SQRT, real(x))


def hypot(x: Number, y: Number) -> Lanes:
    """The length of (x, y)."""
    return sqrt(real(x) * x + real(y) * y)


def is_finite(x: Number) -> Lanes:
    """Neither NaN nor infinite."""
    return abs(real(x)) < inf


def sincos(angle: Number) -> tuple[Lanes, Lanes]:
    """The sine and the cosine, within 3e-7 for angles up to 1,000."""
    half_turns = floor(real(angle) * (1 / pi) + 0.5)
    rest = angle - half_turns * _PI[0] - half_turns * _PI[1]
    halved, square = half_turns * 0.5, rest * rest
    sign = where(floor(halved) == halved, 1.0, -1.0)
    return sign * rest * _polynomial(square, _SIN), sign * _polynomial(square, _COS)


def sin(angle: Number) -> Lanes:
    """Of radians."""
    return sincos(angle)[0]


def cos(angle: Number) -> Lanes:
    """Of radians."""
    return sincos(angle)[1]


def tanh(x: Number) -> Lanes:
    """Within 5e-7."""
    x = clip(real(x), -8.0, 8.0)
    square = x * x
    return x * _polynomial(square, _TANH_ABOVE) / _polynomial(square, _TANH_BELOW)


def exp(x: Number) -> Lanes:
    """Within 3e-7 of the value, for x from -87 to 88; 0 and infinity beyond."""
    x = real(x)
    twos = floor(clip(x, -87.0, 88.0) * (1 / sum(_LN2)) + 0.5)
    rest = x - twos * _LN2[0] - twos * _LN2[1]
    power = from_bits(whole(twos + 127) << 23, primitives.FLOAT)
    return where(x > 88.0, inf, where(x < -87.0, 0.0, power * _polynomial(rest, _EXP)))


def log(x: Number) -> Lanes:
    """Within 3e-7 of the value, for x above 1.2e-38."""
    x = real(x)
    # x = 2**twos * rest, with rest between sqrt(1/2) and sqrt(2)
    shifted = to_bits(x) + (0x3F800000 - 0x3F3504F3)
    twos = real(shifted >> 23) - 127
    rest = from_bits((shifted & 0x007FFFFF) + 0x3F3504F3, primitives.FLOAT)
    ratio = (rest - 1) / (rest + 1)
    result = 2 * ratio * _polynomial(ratio * ratio, _ATANH) + twos * _LN2[1] + twos * _LN2[0]
    return where(x > 0, where(x < inf, result, inf), where(x == 0, -inf, nan))


def atan2(y: Number, x: Number) -> Lanes:
    """Within 5e-7."""
    y, x = real(y), real(x)
    steep = abs(y) > abs(x)
    ratio = where(steep, abs(x), abs(y)) / where(steep, abs(y), abs(x))
    ratio = where((x == 0) & (y == 0), 0.0, ratio)
    angle = ratio * _polynomial(ratio * ratio, _ATAN)
    angle = where(steep, pi / 2 - angle, angle)
    angle = where(x < 0, pi - angle, angle)
    return where(y < 0, -angle, angle)


def _polynomial(x: Lanes, coefficients: Sequence[float]) -> Lanes:
    total = real(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total
