"""Refitted residuals must be those of least squares done afresh."""

import numpy as np
import pytest

from xl_lsq.core.inference.residuals import Residuals


def residuals_of(terms, y):
    orthonormal = np.linalg.qr(terms.T).Q.T
    return Residuals(orthonormal, y - (orthonormal @ y) @ orthonormal)


@pytest.mark.parametrize("n", [50, 12_000])
@pytest.mark.parametrize("loses_a_term", [False, True])
def test_fewer_rows(n, loses_a_term):
    random = np.random.default_rng(n)
    terms, y = random.normal(size=(3, n)), random.normal(size=n)
    terms[2, 5:] *= not loses_a_term
    whole, is_left_out = residuals_of(terms, y), np.arange(n) < 5
    rest = whole.of_rows(np.arange(5, n))
    coefficients, _, rank, _ = np.linalg.lstsq(terms[:, 5:].T, y[5:])
    errors = y - coefficients @ terms
    assert rest.df == n - 5 - rank
    assert rest.values == pytest.approx(errors[5:], abs=1e-12)
    assert whole.of_rows(np.arange(1, n - 4)).values != pytest.approx(rest.values)
    if not loses_a_term:
        inverse = np.linalg.inv(terms[:, 5:] @ terms[:, 5:].T)
        variances = (1 + np.diag(terms[:, :5].T @ inverse @ terms[:, :5])) * rest.sse / rest.df
        assert whole.prediction_t(is_left_out) == pytest.approx(errors[:5] / np.sqrt(variances))


@pytest.mark.parametrize("decades", [1, 6, 10])
def test_other_weights(decades):
    x, y = np.linspace(1, 2, 12), np.random.default_rng(0).normal(size=12)
    terms, factors = x ** np.arange(3)[:, None], np.r_[1, np.full(11, 10.0**-decades)]
    expected = residuals_of(terms * factors, y * factors).values[1:]
    found = residuals_of(terms, y).reweighted(factors)
    assert found.terms @ found.terms.T == pytest.approx(np.eye(3), abs=1e-12)
    assert np.corrcoef(found.values[1:], expected)[0, 1] == pytest.approx(1, abs=1e-9)
