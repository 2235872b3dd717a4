from fractions import Fraction

import numpy as np
import pytest

from xl_lsq.core.arithmetic.cross_products import cross_products, stacked_cross_products


@pytest.mark.parametrize("slices", [1, 3])
@pytest.mark.parametrize("values", [[0.1, 0.7], [1 / 3, 1 / 3, 1e-3], [0.123456789, -0.9, 0.77]])
def test_sums_are_as_accurate_as_they_claim_where_rounding_errors_repeat(values, slices):
    repeats = 200_000
    x = np.tile(values, repeats)
    sums, accuracy = cross_products(lambda rows: [(x[rows], None)], [1.0], len(x), slices)
    exact = repeats * sum(Fraction(value) ** 2 for value in values)
    assert abs(Fraction(sums[1, 1]) / exact - 1) <= Fraction(accuracy) + Fraction(1, 10**70)
    assert accuracy < 2.0 ** (-44 - 14 * slices)


@pytest.mark.parametrize("repeats", [2, 2000])
@pytest.mark.parametrize("values", [[0.1, 0.7], [1 / 3, 1 / 3, 1e-3], [0.123456789, -0.9, 0.77]])
def test_short_and_stacked_sums_are_as_accurate_as_they_claim(values, repeats):
    x = np.tile(values, repeats)
    exact = repeats * sum(Fraction(value) ** 2 for value in values)
    sums, accuracy = cross_products(lambda rows: [(x[rows], None)], [1.0], len(x), 1)
    assert abs(Fraction(sums[1, 1]) / exact - 1) <= accuracy < 2.0**-60
    [[[high]]], [[[low]]], [accuracy] = stacked_cross_products(x[None, None])
    assert abs((Fraction(high) + Fraction(low)) / exact - 1) <= accuracy < 2.0**-60
