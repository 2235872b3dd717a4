"""Whether residuals repeat with the calendar: an F test of an indicator for each season."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from .intervals import f_tail
from .residuals import Residuals

_FEWEST_DF = 3
_LEAST_SHARE = 0.1  # of the SSE: in long data, a season can be certain and yet too slight to matter


class Cycle(NamedTuple):
    """A season that the data might have."""

    seasons: NDArray[np.intp]  # each row's place in the cycle, such as 0 to 11 for months
    length: str  # such as "12 months"

    def of_rows(self, rows: NDArray[np.intp]) -> "Cycle":
        return self._replace(seasons=self.seasons[rows])

    def indicators(self, root_weights: Floats) -> Floats:
        return np.asarray((self.seasons == np.unique(self.seasons)[:, None]) * root_weights)


def p_values(residuals: Residuals, cycles: Sequence[Cycle], root_weights: Floats) -> Floats:
    """NaN for a cycle that the rows are too few to test, or that the terms already allow for."""
    return np.array([_p_value(residuals, cycle.seasons, root_weights) for cycle in cycles])


def _p_value(residuals: Residuals, seasons: NDArray[np.intp], root_weights: Floats) -> float:
    # The indicators are orthogonal, so their products with any column are sums by season.
    lengths = np.sqrt(np.bincount(seasons, root_weights**2))
    columns = (*residuals.terms, residuals.values)
    sums = np.array([np.bincount(seasons, column * root_weights) for column in columns])
    products = sums[:, lengths > 0] / lengths[lengths > 0]
    overlaps, with_residuals = products[:-1], products[-1]
    # The indicators' cross products once the terms are partialled out (Frisch–Waugh–Lovell).
    variances, directions = np.linalg.eigh(np.eye(len(with_residuals)) - overlaps.T @ overlaps)
    is_new = variances > 1e-10
    explained = float(np.sum((with_residuals @ directions[:, is_new]) ** 2 / variances[is_new]))
    added = int(np.count_nonzero(is_new))
    if not added or (df := residuals.df - added) < _FEWEST_DF:
        return np.nan
    if explained < _LEAST_SHARE * residuals.sse:
        return 1.0
    return f_tail(explained / added / (max(residuals.sse - explained, 1e-30) / df), added, df)
