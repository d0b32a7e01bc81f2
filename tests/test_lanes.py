"""Lanes against NumPy, and the samplers' two numerical helpers against what they stand in for."""

import numba
import numpy as np
import pytest

from segwidgets.algorithms.sampler import _power_of_two
from segwidgets.support.lanes import WIDTH, any_lane, convert, full, load, store, total, where
from segwidgets.support.randomness import random_fraction, random_fractions


@pytest.mark.parametrize("dtype", [np.uint8, np.int32])
def test_integer_lanes_wrap_shift_and_compare_as_numpy_does(dtype):
    @numba.njit
    def compute(values, out):
        a, b = load(values, 1), load(values, WIDTH + 1)
        store(out, 0, convert(where((a < b) | (a == 3), (a * b + 7) >> 2, (9 - a) ^ (b << 1)), np.int64))

    limits, out = np.iinfo(dtype), np.empty(WIDTH, np.int64)
    values = np.random.default_rng(0).integers(limits.min, limits.max, 2 * WIDTH + 1, dtype)
    a, b = values[1:].reshape(2, WIDTH)
    compute(values, out)
    assert (out == np.where((a < b) | (a == 3), (a * b + 7) >> 2, (9 - a) ^ (b << 1))).all()


def test_reductions_see_every_lane():
    @numba.njit
    def compute(values):
        return total(load(values, 0) + full(1, np.float64)), any_lane(load(values, 0) > 0)

    assert compute(np.zeros(WIDTH)) == (WIDTH, False)
    assert {compute(values) for values in np.eye(WIDTH)} == {(WIDTH + 1, True)}


def test_random_fractions_are_the_scalar_ones():
    @numba.njit
    def both(key, first, out):
        store(out, 0, random_fractions(key, first))
        for i in range(WIDTH):
            out[1, i] = random_fraction(key, first + i)

    out = np.empty((2, WIDTH), np.float32)
    for key, first in np.random.default_rng(0).integers([2**63 - 1, 2**32], size=(20, 2)):
        both(key, first, out)
        assert (out[0] == out[1]).all()


def test_power_of_two_is_as_accurate_as_it_says():
    @numba.njit
    def in_place(values):
        for first in range(0, values.size, WIDTH):
            store(values, first, _power_of_two(load(values, first)))

    exponents = np.linspace(-70, 60, 1000 * WIDTH, dtype=np.float32)
    powers = exponents.copy()
    in_place(powers)
    np.testing.assert_allclose(powers, np.exp2(exponents.clip(-60).astype(float)), rtol=1.03e-4)
