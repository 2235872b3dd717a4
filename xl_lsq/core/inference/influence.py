"""How far each row is from the fit, and how much it moves it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..models.fit import Fit
from ..solver.regression import Regression
from .intervals import t_multiplier

_FALSE_ALARMS = 0.01  # the chance that clean data, of any length, has a row called an outlier
_FEWEST_DF, _MOST_ROUNDS = 3, 3


class Influence(NamedTuple):
    """For each row. NaN where the model or the data leaves a figure undefined."""

    studentized: Floats  # external: by the σ of the other rows. Infinite if they fit perfectly
    leverage: Floats
    cook: Floats
    is_outlier: NDArray[np.bool_]
    is_influential: NDArray[np.bool_]


def influence(fit: Fit) -> Influence:
    n, undefined = fit.sample.n, np.full(fit.sample.n, np.nan)
    if (regression := fit.regression) is None:
        return Influence(undefined, undefined, undefined, np.zeros(n, bool), np.zeros(n, bool))
    leverage, df = regression.leverages, regression.df
    internal, external = _studentized(regression.scaled_residuals, leverage, df)
    with np.errstate(all="ignore"):
        cook = internal * internal / regression.rank * leverage / (1 - leverage)
    # What is left of a perfect fit of rounded numbers is rounding, and says nothing.
    if df < _FEWEST_DF or is_perfect(fit):
        return Influence(external, leverage, cook, np.zeros(n, bool), np.zeros(n, bool))
    is_far = np.abs(external) > t_multiplier(1 - 2 * _FALSE_ALARMS / n, df - 1)
    is_remote = (leverage > 0.9) & (leverage > 3 * regression.rank / n)
    is_outlier = _outliers(regression, external)
    return Influence(external, leverage, cook, is_outlier, (cook > 1) & (is_far | is_remote))


@np.errstate(all="ignore")
def _studentized(residuals: Floats, leverage: Floats, df: int) -> tuple[Floats, Floats]:
    """Internally and externally."""
    spreads = np.sqrt((1 - leverage) * (residuals @ residuals) / df)
    internal = np.where(leverage < 1 - 1e-11, residuals / spreads, np.nan)
    left = df - internal * internal
    return internal, internal * np.sqrt(
        (df - 1) / np.where(left < 1e-13 * df, 0, left)
    ) if df > 1 else internal * np.nan


def _outliers(regression: Regression, studentized: Floats) -> NDArray[np.bool_]:
    """By Bonferroni's test, repeated without those found, since a large one can mask another."""
    is_outlier, rest = np.zeros(len(studentized), bool), np.arange(len(studentized))
    df = regression.df
    for _ in range(_MOST_ROUNDS):
        found = np.abs(studentized) > t_multiplier(1 - _FALSE_ALARMS / len(rest), df - 1)
        is_outlier[rest[found]] = True
        rest, df = rest[~found], df - int(np.count_nonzero(found))
        if not found.any() or df < _FEWEST_DF:
            break
        scores, residuals = refitted(regression, rest)
        if not residuals @ residuals > 1e-18:
            break
        studentized = _studentized(residuals, np.einsum("ij,ij->j", scores, scores), df)[1]
    return is_outlier


def refitted(regression: Regression, rows: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """The orthonormal terms and the scaled residuals, had only these rows been fitted."""
    if len(rows) == len(regression.scaled_residuals):
        return regression.scores, regression.scaled_residuals
    scores, residuals = (
        np.linalg.qr(regression.scores[:, rows].T)[0].T,
        regression.scaled_residuals[rows],
    )
    return scores, residuals - (scores @ residuals) @ scores


def is_perfect(fit: Fit) -> bool:
    return bool(np.abs(fit.residuals).max() <= 1e-13 * np.abs(fit.sample.y).max())


def leave_one_out_error(fit: Fit) -> float:
    """The root mean square of each row's error, in y's units, under a fit of the other rows."""
    assert fit.regression
    leverage, y = fit.regression.leverages, fit.sample.y
    with np.errstate(all="ignore"):
        if fit.logs_y:
            errors = -y * np.expm1(np.log1p(-fit.residuals / y) / (1 - leverage))
        else:
            errors = fit.residuals / (1 - leverage)
        return float(np.hypot.reduce(errors) / np.sqrt(len(y))) if leverage.max() < 1 else np.nan
