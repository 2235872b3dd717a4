"""t and F tests, sandwich standard errors, and confidence and prediction intervals.

scipy is imported on first use, since Excel waits while Python starts.
"""

import math
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arithmetic.decimals import UNDEFINED, Decimals, Floats, decimals, precise
from ..errors import NUM, VALUE, LsqError
from ..models.fit import Fit

MAX_LAGS = 1000


class Errors(NamedTuple):
    """How to estimate the standard errors."""

    kind: str = "classic"  # or hc1, hc3, hac or known
    lags: int | None = None

    @property
    def statistic(self) -> str:
        return "z" if self.kind == "known" else "t"

    @property
    def headings(self) -> tuple[str, ...]:
        """Those of `coefficient_table`."""
        return ("Estimate", "Std error", self.statistic, "p", "Lower", "Upper")


CLASSIC = Errors()


def t_tails(t: ArrayLike, df: float) -> Floats:
    from scipy import special

    return _flushed(2 * special.stdtr(df, -np.abs(t)))


def t_multiplier(level: float, df: float) -> float:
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
    """A row for each coefficient. Its test and interval are worked out on the fit's scale."""
    scale, df = fit.scale, math.inf if errors.kind == "known" else fit.inference.df
    estimates, sizes, t = t_ratios(fit, errors)
    p = decimals(t_tails(t.astype(float), df))
    margins = sizes * Decimal(t_multiplier(level, df))
    ends = map(scale.coefficients_in_y, (estimates - margins, estimates + margins))
    return np.column_stack(
        [fit.coefficients, scale.errors_in_y(sizes, fit.coefficients), t, p, *ends]
    )


@precise
def t_ratios(fit: Fit, errors: Errors) -> tuple[Decimals, Decimals, Decimals]:
    """The estimates, their standard errors and the ratios of the two, on the fit's scale."""
    inference, estimates = fit.inference, fit.scale.coefficients_on_scale(fit.coefficients)
    if errors.kind == "known":
        if fit.sample.weights is None:
            raise LsqError(VALUE, '"known" errors need weights: 1/σ² for each row.')
        sizes = inference.known_errors
    else:
        sizes = inference.standard_errors
        if errors.kind != "classic" and inference.sigma > 0:
            sizes = sizes * decimals(_sandwich_ratios(fit, errors))
    t = estimates / sizes
    t[sizes == 0] = UNDEFINED
    return estimates, sizes, t


def _sandwich_ratios(fit: Fit, errors: Errors) -> Floats:
    """Each sandwich standard error, over the classic one."""
    n, moves = fit.sample.n, fit.inference.contributions
    if errors.kind == "hc3":
        leverages = fit.inference.leverages
        moves = moves / np.where(leverages < 1, 1 - leverages, np.nan)
    if errors.kind == "hac":
        # Newey and West's rule for the number of lags.
        lags = int(4 * (n / 100) ** (2 / 9)) if errors.lags is None else errors.lags
        if lags > MAX_LAGS:
            raise LsqError(NUM, f"Newey–West errors take at most {MAX_LAGS:,} lags.")
        variances = np.array([_long_run_variance(own, lags + 1) for own in moves])
    else:
        variances = np.vecdot(moves, moves)
    ratios: Floats = np.sqrt(variances * (n / fit.df if errors.kind == "hc1" else 1))
    return ratios


def _long_run_variance(moves: Floats, window: int) -> float:
    """Bartlett's weight for a pair of rows is the share of windows that hold both.

    So the weighted sum of their products is that of the squares of every window's total.
    """
    # A window's total is made of runs of 1, 2, 4… rows, by the binary digits of its length.
    runs, totals = np.pad(moves, window - 1), np.zeros(len(moves) + window - 1)
    for length in (1 << digit for digit in range(window.bit_length())):
        if window & length:
            totals += runs[window % length :][: len(totals)]
        if 2 * length <= window:
            runs = runs[:-length] + runs[length:]
    return float(totals @ totals) / window


@np.errstate(all="ignore")
def intervals(
    fit: Fit,
    x: Floats,
    level: float,
    new_weights: Floats | float | None = None,
    fitted: Floats | None = None,
) -> tuple[Floats, Floats, Floats]:
    """The fit at each x, then the prediction interval for a new point of that weight.

    An infinite weight leaves the point no error of its own: that is the interval of the mean.
    Left out, the weight is what the sample's own imply, and the bounds are NaN if they do not.
    A caller that has the fit at each x already may give it as `fitted`.
    """
    fitted, inference = fit.predict(x) if fitted is None else fitted, fit.inference
    if new_weights is None:
        implied = fit.sample.weights_at(x, fitted)
        new_weights = np.nan if implied is None else implied
    spreads = np.sqrt(inference.variance_at(x) + 1 / new_weights)
    margins = t_multiplier(level, inference.df) * float(inference.sigma) * spreads
    return fitted, fit.scale.shifted(fitted, -margins), fit.scale.shifted(fitted, margins)
