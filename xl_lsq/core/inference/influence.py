"""Outliers and influential rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..models.fit import Fit
from ..solver.moments import MAD_OF_NORMAL
from .intervals import t_multiplier
from .residuals import Residuals, is_perfect

FEWEST_DF = 3  # with fewer, no row is flagged
_FALSE_ALARMS = 0.01  # the chance that clean data, of any length, has a row called an outlier
_MOST_ROUNDS = 3
# Rows that were picked for being far would exceed the usual critical value too often.
_SELECTION_MARGIN = 2


class Flags(NamedTuple):
    """For each row."""

    outlier_side: Floats  # 1 or −1 for an outlier above or below the other rows' fit, or else 0
    is_influential: NDArray[np.bool_]

    @property
    def is_outlier(self) -> NDArray[np.bool_]:
        return self.outlier_side.astype(bool)


def flags(fit: Fit, residuals: Residuals | None = None) -> Flags:
    """Outliers are judged by least squares on the curve's terms, so the test holds for any model.

    `residuals` are those to judge by, where more terms than the curve's are allowed for.
    """
    n = fit.sample.n
    if fit.df < FEWEST_DF or is_perfect(fit):
        return Flags(np.zeros(n), np.zeros(n, bool))
    if residuals is None:
        residuals = Residuals.of(fit)
    is_own = residuals.values is fit.curve.regression.scaled_residuals
    own_residuals = fit.scaled_residuals if is_own else residuals.values
    sides = _with_single_outliers(
        residuals, _masked_outliers(residuals, own_residuals, fit.sample.y)
    )
    is_influential = fit.inference.cooks_distances > 1
    if is_influential.any():
        leverages, sizes = fit.inference.leverages, np.abs(fit.inference.studentized_residuals)
        is_far = sizes > t_multiplier(1 - 2 * _FALSE_ALARMS / n, fit.df - 1)
        is_influential &= is_far | (leverages > max(0.9, 3 * fit.rank / n))
    return Flags(sides, is_influential)


def _critical_t(rows: int, df: int) -> float:
    """By Bonferroni's inequality."""
    return t_multiplier(1 - _FALSE_ALARMS / rows, df)


def _with_single_outliers(residuals: Residuals, sides: Floats) -> Floats:
    """The test is repeated without the rows found, since a large outlier can mask a smaller."""
    for _ in range(_MOST_ROUNDS):
        rest = np.flatnonzero(sides == 0)
        refitted = residuals.of_rows(rest)
        if refitted.df < FEWEST_DF or refitted.are_zero:
            break
        t = refitted.studentized()
        if not (found := np.abs(t) > _critical_t(len(rest), refitted.df - 1)).any():
            break
        sides[rest[found]] = np.sign(t[found])
    return sides


@np.errstate(all="ignore")
def _masked_outliers(residuals: Residuals, own_residuals: Floats, y: Floats) -> Floats:
    """Several outliers of one size hide each other, by inflating σ. They do not inflate the MAD.

    So the rows that are far by the MAD are set aside together, and tested against the rest.
    """
    n, sides = len(own_residuals), np.zeros(len(own_residuals))
    # Each order statistic costs a partial sort, and a few thousand rows give these well enough.
    some = own_residuals[:: 1 + n // 5000]
    half = len(some) // 2
    centre = np.partition(some, half)[half]
    spread = np.partition(np.abs(some - centre), half)[half] / MAD_OF_NORMAL
    is_suspect = np.abs(own_residuals - centre) > _critical_t(n, residuals.df) * spread
    count = int(np.count_nonzero(is_suspect))
    df = residuals.df - count
    # Where all the rest share one y, as with yes and no, the MAD says nothing of the scatter.
    if 1 < count <= n / 4 and df >= FEWEST_DF and np.ptp(y[~is_suspect]):
        t = residuals.prediction_t(is_suspect)
        sides[is_suspect] = np.where(
            np.abs(t) > _SELECTION_MARGIN * _critical_t(n, df), np.sign(t), 0
        )
    return sides


@np.errstate(all="ignore")
def leave_one_out_error(fit: Fit) -> float:
    """The root mean square of each row's error, in y's units, under a fit of the other rows."""
    leverages, y, scale = fit.inference.leverages, fit.sample.y, fit.scale
    errors = scale.residuals_in_y(scale.residuals_on_scale(fit.residuals, y) / (1 - leverages), y)
    return float(np.hypot.reduce(errors) / np.sqrt(len(y))) if leverages.max() < 1 else np.nan
