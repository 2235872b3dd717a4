"""Tests and intervals. scipy is imported on first use, since Excel waits while Python starts."""

from decimal import Decimal

import numpy as np

from .fit import Fit
from .precision import UNDEFINED, Decimals, Floats, decimals, precise

COEFFICIENT_COLUMNS = ("Estimate", "Std error", "t", "p", "Lower", "Upper")


@precise
def coefficient_table(fit: Fit, level: float) -> Decimals:
    """A row for each coefficient. The a of a·e^(bx) is tested and bounded through ln a."""
    from scipy import special

    estimates, errors = fit.linear_coefficients, fit.linear_errors
    t = estimates / errors
    t[errors == 0] = UNDEFINED
    p = decimals(_flushed(2 * special.stdtr(fit.df, -np.abs(t.astype(float)))))
    margins = errors * Decimal(-special.stdtrit(fit.df, (1 - level) / 2))
    lower, upper = fit.from_linear(estimates - margins), fit.from_linear(estimates + margins)
    return np.column_stack([fit.coefficients, fit.standard_errors, t, p, lower, upper])


def f_tail(f: float, model_df: int, error_df: int) -> float:
    from scipy import special

    return float(_flushed(special.fdtrc(model_df, error_df, f)))


def _flushed(p: Floats) -> Floats:
    """A probability too small for a cell is zero, and not an error."""
    return np.where(p < np.finfo(float).tiny, 0.0, p)
