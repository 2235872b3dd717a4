from fractions import Fraction

import numpy as np
import pytest

from xl_lsq.core.arithmetic.combinations import combine


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("n", [30, 1200])
def test_every_total_is_right_however_much_cancels(seed, n):
    random = np.random.default_rng(seed)
    count = 1 + seed % 4
    scales = 10.0 ** random.integers(-40, 40, count)
    highs = random.normal(size=(count, n)) * 10.0 ** random.integers(-3, 3, n) * scales[:, None]
    slopes = random.normal(size=count) / scales
    # The last column all but cancels the others, by up to twelve digits.
    last = -(0.1 + slopes @ highs) * (1 + 10.0 ** -random.uniform(0, 12, n))
    columns = [*((high, high * 2.0**-54 if seed % 2 else None) for high in highs), (last, None)]
    coefficients = [(0.1, 3e-18), *((b, b * 2.0**-55) for b in slopes.tolist()), (1.0, None)]

    exact = [Fraction(0.1) + Fraction(3e-18)] * n
    for (b, b_low), (high, low) in zip(coefficients[1:], columns, strict=True):
        slope, lows = Fraction(b) + Fraction(b_low or 0), np.zeros(n) if low is None else low
        values = (Fraction(a) + Fraction(c) for a, c in zip(high, lows, strict=True))
        exact = [total + slope * value for total, value in zip(exact, values, strict=True)]
    np.testing.assert_allclose(combine(coefficients, columns), np.array(exact, float), rtol=2.3e-16)


@pytest.mark.parametrize("odd", [np.nan, 1e200, 1e-200])
@pytest.mark.parametrize("place", [0, 1])
def test_one_odd_value_spoils_no_other_row(odd, place):
    columns = [np.arange(2000.0), np.ones(2000)]
    columns[place][7] = odd
    found = combine([(1.0, 0.0), (3.0, 0.0), (-2.0, 0.0)], [(c, None) for c in columns])
    np.testing.assert_array_equal(found, 1 + 3 * columns[0] - 2 * columns[1])
