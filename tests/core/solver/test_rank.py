import numpy as np
import pytest

import xl_lsq
from tests.support.exact import digits, exact_fit
from xl_lsq import evaluate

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


THIRD_COLUMNS = {
    "a sum": ([A, B, A + B], False),
    "saved with 15 digits": ([A, B, with_15_digits(A / 3 - B / 7)], False),
    "a small difference": ([1e9 + A.round(2), 1e9 + B.round(2), A.round(2) - B.round(2)], False),
    "off in the 12th digit": ([A, B, A + B + 1e-12 * Y[::-1]], True),
    "varying in the 15th digit": ([A, B, 1e15 + (Y[::-1] * 2).round()], True),
    "varying in the last bit": ([A, B, np.where(Y > 0, 0.3, 0.1 + 0.2)], False),
}


@pytest.mark.parametrize(("columns", "is_kept"), THIRD_COLUMNS.values(), ids=THIRD_COLUMNS)
def test_every_elimination_drops_the_same_terms(columns, is_kept):
    x = np.column_stack(columns)
    fit = xl_lsq.fit(x, Y)
    assert np.isfinite(fit.coefficients).tolist() == [True, True, True, is_kept]
    for window in (0, 25):
        last = xl_lsq.rolling(x, Y, window).coefficients[-1]
        assert last == pytest.approx(fit.coefficients, rel=1e-6, nan_ok=True)
    adjusted = evaluate("LSQ_SELECT", Y, x)[-1][3]
    assert adjusted == pytest.approx(1 - (1 - fit.r2) * 24 / (22 - is_kept), rel=1e-9)


def test_rounding_is_no_part_of_a_dependent_column():
    a = np.column_stack([A, B * 1e-20, with_15_digits(A / 3)])
    assert evaluate("LSQ_SOLVE", a, Y, "rank") == 2
    reduced = evaluate("LSQ_SOLVE", a, Y, "steps")[3:]
    assert [row[2] for row in reduced] == [pytest.approx(1 / 3), 0, 0]
