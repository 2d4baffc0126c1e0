"""Python that would go wrong silently on lane values is refused."""

import math

import numpy as np
import pytest

from critterlab import kernel as k
from critterlab.errors import LaneError


def escape(x):
    kept = []
    k.repeat(2, lambda _, value: kept.append(value + 1) or value, x)
    return kept[0] * 2


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda x: x if x > 0 else -x, "where"),
        (lambda x: max(x, 0), "maximum"),
        (math.sin, "sin"),
        (lambda x: x & x, "brackets"),
        (lambda x: k.whole(x) << 32, "0 to 31"),
        (lambda x: x**0.5, "sqrt"),
        (lambda x: k.where(x, 1, 2), "condition"),
        (escape, "after it"),
        (lambda x: k.repeat(2, lambda _, values: [*values, x], [x]), "gained '1'"),
        (lambda x: k.repeat(2, lambda _, flag: x, x > 0), "became a float"),
        (lambda x: k.repeat(k.whole(x), lambda _, value: value, x), "one count"),
    ],
)
def test_a_mistake_is_named(mistake, advice):
    with pytest.raises(LaneError, match=advice):
        k.NativeKernel(k.Program(lambda row: row.write(0, [mistake(row[0])]), [k.Access.UPDATE]))


def test_numpy_scalars_mix_with_lanes():
    assert (np.float64(2) * k.constant(3.0)).numpy() == np.float32(6)


def test_whole_numbers_wrap_but_widen_on_meeting_a_fraction():
    assert (k.whole(0) - 1).numpy() == 2**32 - 1
    assert (k.whole(3) * 0.5).numpy() == 1.5
