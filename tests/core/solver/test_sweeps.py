"""A wide fit is swept in double-doubles, and must be as right as a narrow one."""

import numpy as np
import pytest

import xl_lsq
from tests.support.exact import digits, exact_fit
from xl_lsq.core.arithmetic.decimals import decimals, precise
from xl_lsq.core.solver.sweeps import DecimalSweeps, DoubleDoubleSweeps


@precise
def test_both_arithmetics_sweep_alike():
    x = np.random.default_rng(0).normal(size=(9, 30)) * 10.0 ** np.arange(-20, 25, 5)[:, None]
    sums = decimals(x) @ decimals(x).T
    exact, quick = DecimalSweeps(sums.tolist()), DoubleDoubleSweeps(sums)
    for j in range(8):
        for sweeps in (exact, quick):
            sweeps.sweep(j, j != 3)
    expected, found = np.array(exact.matrix()), np.array(quick.matrix())
    assert (abs(found - expected) * 10**28 <= abs(expected)).all()


@pytest.mark.parametrize("likeness", [1, 1e-3, 1e-7])
def test_a_wide_fit_has_thirteen_digits_and_drops_a_repeated_term(likeness):
    random = np.random.default_rng(1)
    x = (random.normal(size=60) + likeness * random.normal(size=(40, 60))).astype(np.float32)
    x, y = x.astype(float), random.normal(size=60)
    exact, found = exact_fit(list(x), y), xl_lsq.fit(np.vstack([x, 2 * x[3]]).T, y)
    assert np.isnan(found.coefficients[-1])
    assert digits(found.coefficients[:-1], exact.coefficients) >= 13
    assert digits(found.standard_errors[:-1], exact.standard_errors) >= 13
