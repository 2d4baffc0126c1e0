import numpy as np
import pytest

from critterlab import kernel as k


def lanes(values):
    return k.from_array(np.asarray(values, np.float32))


@pytest.mark.parametrize(
    ("ours", "theirs", "inputs", "absolute", "relative"),
    [
        (k.sin, np.sin, np.linspace(-1000, 1000, 1_000_001), 3e-7, 0),
        (k.cos, np.cos, np.linspace(-1000, 1000, 1_000_001), 3e-7, 0),
        (k.tanh, np.tanh, np.linspace(-20, 20, 1_000_001), 5e-7, 0),
        (k.exp, np.exp, np.linspace(-87, 88, 200_001), 0, 3e-7),
        (k.log, np.log, np.geomspace(1.2e-38, 3e38, 200_001), 0, 3e-7),
        (k.log, np.log, np.linspace(0.5, 2, 200_001), 0, 3e-7),
    ],
)
def test_the_stated_error_holds(ours, theirs, inputs, absolute, relative):
    x = lanes(inputs)
    exact = theirs(x.numpy().astype(np.float64))
    np.testing.assert_allclose(ours(x).numpy(), exact, atol=absolute, rtol=relative)


def test_atan2_holds_in_every_quadrant():
    y, x = np.random.default_rng(0).normal(size=(2, 100_000)).astype(np.float32)
    y[:3], x[:3] = [0, 0, 1], [0, -1, 0]
    exact = np.arctan2(y.astype(np.float64), x)
    np.testing.assert_allclose(k.atan2(lanes(y), lanes(x)).numpy(), exact, atol=5e-7, rtol=0)


def test_the_ends_of_exp_and_log():
    np.testing.assert_array_equal(k.exp(lanes([-200, 200, np.nan])).numpy(), [0, np.inf, np.nan])
    np.testing.assert_array_equal(k.log(lanes([0, -1, np.inf])).numpy(), [-np.inf, np.nan, np.inf])


def test_clamps_do_not_hide_nan():
    for clamp in (k.tanh, lambda x: k.clip(x, -1, 1)):
        assert np.isnan(clamp(lanes([np.nan])).numpy()).all()


def test_whole_saturates():
    converted = k.whole(lanes([-3, np.nan, 2.9, 1e20])).numpy()
    assert converted.tolist() == [0, 0, 2, 2**32 - 1]


def test_mod_has_the_sign_of_the_divisor():
    assert k.mod(lanes([-1, 7]), 3).numpy().tolist() == [2, 1]


def test_draws_are_even_and_unrelated():
    seed = k.Seed(k.from_array(np.arange(100_000, dtype=np.uint32)))
    draws = [seed.uniform(), seed.uniform(), seed.at(0).uniform(), seed.at(1).uniform()]
    columns = np.array([draw.numpy() for draw in draws])
    np.testing.assert_allclose(
        np.corrcoef([*columns, np.roll(columns[0], 1)]), np.eye(5), atol=0.015
    )
    np.testing.assert_allclose(
        np.bincount(seed.integer(0, 4).numpy().astype(int)), [20_000] * 5, rtol=0.03
    )
    normal = seed.normal(3, 2).numpy()
    assert (normal.mean(), normal.std()) == pytest.approx((3, 2), abs=0.03)
