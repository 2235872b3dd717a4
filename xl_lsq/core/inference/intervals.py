"""Tests and intervals. scipy is imported on first use, since Excel waits while Python starts."""

import math
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arithmetic.decimals import UNDEFINED, Decimals, Floats, decimals, precise, rough_roots
from ..errors import DIV0, NUM, LsqError
from ..models.fit import Fit
from ..models.linear import with_factor
from ..solver.regression import Regression

COEFFICIENT_COLUMNS = ("Estimate", "Std error", "t", "p", "Lower", "Upper")
MAX_LAGS = 1000


class Errors(NamedTuple):
    """How to estimate the standard errors."""

    kind: str = "classic"  # or hc1, hc3 or hac
    lags: int | None = None


CLASSIC = Errors()


def t_tails(t: ArrayLike, df: int) -> Floats:
    from scipy import special

    return _flushed(2 * special.stdtr(df, -np.abs(t)))


def t_multiplier(level: float, df: int) -> float:
    from scipy import special

    return -float(special.stdtrit(df, (1 - level) / 2))


def f_tail(f: float, model_df: int, error_df: int) -> float:
    from scipy import special

    return float(_flushed(special.fdtrc(model_df, error_df, f)))


def _flushed(p: Floats) -> Floats:
    """A probability too small for a cell is zero, and not an error."""
    return np.where(p < np.finfo(float).tiny, 0.0, p)


@precise
def coefficient_table(fit: Fit, level: float, errors: Errors = CLASSIC) -> Decimals:
    """A row for each coefficient. The a of a fit of ln y is tested and bounded through ln a."""
    table = np.full((len(fit.names), len(COEFFICIENT_COLUMNS)), UNDEFINED)
    table[:, 0] = estimates = fit.coefficients
    if (regression := fit.regression) is None or not regression.df:
        return table
    if fit.logs_y:
        estimates = regression.solution.coefficients
    sizes = regression.unit_errors * regression.sigma
    if errors.kind != "classic" and regression.sigma:
        sizes = sizes * decimals(_robust_ratios(regression, errors))
    t = estimates / sizes
    t[sizes == 0] = UNDEFINED
    margins = sizes * Decimal(t_multiplier(level, regression.df))
    ends = [estimates - margins, estimates + margins]
    table[:, 1:4] = np.column_stack(
        [fit.in_own_units(sizes), t, decimals(t_tails(t.astype(float), regression.df))]
    )
    table[:, 4:] = np.column_stack([with_factor(end) for end in ends] if fit.logs_y else ends)
    return table


def _unit_loadings(regression: Regression) -> Floats:
    loadings = regression.loadings
    return np.array(loadings / rough_roots((loadings * loadings).sum(axis=1))[:, None], float)


def _robust_ratios(regression: Regression, errors: Errors) -> Floats:
    """Each sandwich standard error, over the classic one."""
    residuals, n = regression.scaled_residuals, len(regression.scaled_residuals)
    with np.errstate(all="ignore"):
        if errors.kind == "hc3":
            residuals = np.where(
                regression.leverages < 1, residuals / (1 - regression.leverages), np.nan
            )
        influence = _unit_loadings(regression) @ (regression.scores * residuals)
    variances = np.vecdot(influence, influence)
    if errors.kind == "hac":
        # Newey and West's rule for the number of lags.
        lags = int(4 * (n / 100) ** (2 / 9)) if errors.lags is None else errors.lags
        if lags > MAX_LAGS:
            raise LsqError(NUM, f"Newey–West errors take at most {MAX_LAGS:,} lags.")
        for lag in range(1, min(lags + 1, n)):
            variances += (
                2 * (1 - lag / (lags + 1)) * np.vecdot(influence[:, lag:], influence[:, :-lag])
            )
    ratios: Floats = np.sqrt(np.abs(variances) * (n / regression.df if errors.kind == "hc1" else 1))
    return ratios


@precise
def variance_inflation(fit: Fit) -> Floats:
    """For each coefficient. NaN for the constant, a dropped term, or a curve."""
    factors = np.full(len(fit.names), np.nan)
    if fit.is_linear and (regression := fit.regression):
        slopes = np.flatnonzero(regression.solution.kept[1:]) + fit.has_constant
        # The inverse of the coefficients' correlation matrix has the factors on its diagonal.
        inverse = np.linalg.inv(_unit_loadings(regression)[slopes, fit.has_constant :])
        factors[slopes] = np.vecdot(inverse.T, inverse.T)
    return factors


def intervals(
    fit: Fit, x: Floats, level: float, *, of_mean: bool = False
) -> tuple[Floats, Floats, Floats]:
    """The fit at each x, and its lower and upper bounds. A new point has a weight of one."""
    fitted = fit.predict(x)
    if (regression := fit.regression) is None or not regression.df:
        return fitted, np.full(len(fitted), np.nan), np.full(len(fitted), np.nan)
    terms = regression.orthonormal(regression.variables(x))
    with np.errstate(all="ignore"):
        spread = np.sqrt(np.einsum("ij,ij->j", terms, terms) + (not of_mean))
        margins = t_multiplier(level, regression.df) * float(regression.sigma) * spread
        if fit.logs_y:
            return fitted, fitted * np.exp(-margins), fitted * np.exp(margins)
        return fitted, fitted - margins, fitted + margins


@precise
def calibration(line: Fit, y: Floats, level: float) -> tuple[Floats, Floats, Floats]:
    """The x that gives each y, and the range of x whose prediction interval holds that y.

    The bounds are NaN where the slope is too uncertain for there to be any.
    """
    assert line.regression
    slope, m = line.slopes[0], line.moments
    if not slope:
        raise LsqError(DIV0, "The slope is zero, so no x can be found from y.")
    mean_y = float(m.mean_y)
    margin = abs(float(line.regression.sigma / slope)) * t_multiplier(level, line.df)
    spread = float(m.ssxx.sqrt())
    with np.errstate(all="ignore"):
        offsets = (y - mean_y - float(m.mean_y - Decimal(mean_y))) / np.float64(slope)
        certainty = 1 - np.square(np.float64(margin) / spread)
        certainty = certainty if certainty > 0 else math.nan
        halves = margin * np.sqrt(np.square(offsets / spread) + certainty * (1 + 1 / line.sample.n))
        ends = ((offsets - halves) / certainty, (offsets + halves) / certainty)
        return float(m.mean_x) + offsets, float(m.mean_x) + ends[0], float(m.mean_x) + ends[1]
