import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import xl_lsq
from tests.support.exact import digits, exact_fit

FIGURES = st.builds(lambda m, e: m * 10.0**e, st.integers(-99999, 99999), st.integers(-6, 3))
POINTS = st.lists(st.tuples(FIGURES, FIGURES), min_size=4, max_size=12, unique_by=lambda p: p[0])


@given(POINTS, st.sampled_from([0, 45658, 1.7e9]), st.integers(1, 2))
def test_any_points_match_exact_arithmetic(points, offset, degree):
    x, y = np.add(points, [offset, 0]).T
    assume(np.diff(np.sort(x)).min() > 1e-13 * np.abs(x).max())
    fit, exact = xl_lsq.fit(x, y, f"poly {degree}"), exact_fit([x], y, degree=degree)
    assert digits(fit.coefficients, exact.coefficients) >= 13
    assert digits(fit.standard_errors, exact.standard_errors) >= 13


@given(POINTS, st.randoms(use_true_random=False), st.integers(-200, 200))
def test_row_order_and_units_change_nothing_else(points, random, exponent):
    fit = xl_lsq.fit(*np.array(points).T)
    random.shuffle(points)
    x, y = np.array(points).T
    other = xl_lsq.fit(x * 2.0**exponent, y)
    assert other.coefficients * [1, 2.0**exponent] == pytest.approx(fit.coefficients, 1e-13, 0)
    assert other.sse == pytest.approx(fit.sse, 1e-13, 0)


@given(POINTS)
def test_a_weight_of_two_is_a_repeated_row(points):
    weighted = xl_lsq.fit(*np.array(points).T, weights=[2] + [1] * (len(points) - 1))
    repeated = xl_lsq.fit(*np.array([points[0], *points]).T)
    assert weighted.coefficients == pytest.approx(repeated.coefficients, 1e-13, 0)
