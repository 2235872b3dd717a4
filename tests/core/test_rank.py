import numpy as np
import pytest

import xl_lsq
from tests.support.exact import digits, exact_fit

RANDOM = np.random.default_rng(0)
A, B, Y = RANDOM.normal(size=(3, 25))


def with_15_digits(values):
    return [float(f"{value:.15g}") for value in values]


@pytest.mark.parametrize("unit", [1e-40, 1, 1e40])
@pytest.mark.parametrize(
    "explained",
    [A + B, 0.1 * A, with_15_digits(A / 3 - B / 7), with_15_digits(A + 273.15), np.full(25, 0.3)],
)
def test_an_explained_term_keeps_its_place_in_any_units(explained, unit):
    fit = xl_lsq.fit(np.column_stack([A, B, np.multiply(explained, unit), A * B]), Y)
    exact = exact_fit([A, B, A * B], Y)
    assert np.isnan([fit.coefficients[3], fit.standard_errors[3]]).all()
    assert digits(np.delete(fit.coefficients, 3), exact.coefficients) >= 13
    assert digits(np.delete(fit.standard_errors, 3), exact.standard_errors) >= 13


def test_a_small_difference_of_large_columns_is_explained():
    revenue, cost = 1e9 + A.round(2), 1e9 + B.round(2)
    profit = (A.round(2) - B.round(2)).round(2)
    assert np.isnan(xl_lsq.fit(np.column_stack([revenue, cost, profit]), Y).coefficients[3])


def test_powers_beyond_the_distinct_values_are_dropped():
    fit = xl_lsq.fit([0.1, 0.1, 0.7, 0.7, 0.7], [1, 3, 4, 5, 6], "cubic")
    assert fit.coefficients == pytest.approx([1.5, 5, np.nan, np.nan], nan_ok=True)


def test_a_last_bit_of_rounding_is_not_variation():
    with pytest.raises(xl_lsq.LsqError, match="never varies"):
        xl_lsq.fit([0.3, 0.1 + 0.2, 0.3], [1, 2, 3])
