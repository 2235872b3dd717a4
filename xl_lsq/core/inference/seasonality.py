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
_LEAST_BEYOND_A_RIVAL = 0.05


class Cycle(NamedTuple):
    """A season that the data might have."""

    periods: NDArray[np.intp]  # each row's time, in steps from 0
    length: int
    step: str  # such as "month"

    @property
    def seasons(self) -> NDArray[np.intp]:
        """Each row's place in the cycle, such as 0 to 11 for months."""
        return self.periods % self.length

    def of_rows(self, rows: NDArray[np.intp]) -> "Cycle":
        return self._replace(periods=self.periods[rows])

    def taken_out(self, residuals: Residuals, root_weights: Floats) -> Residuals:
        indicators = self.seasons == np.arange(self.length)[:, None]
        return residuals.with_terms(indicators * root_weights)


class SeasonTest(NamedTuple):
    cycle: Cycle
    f: float
    p: float


def season_tests(
    residuals: Residuals, cycles: Sequence[Cycle], root_weights: Floats
) -> list[SeasonTest]:
    """Leaves out a cycle that the rows are too few to test, or that the terms already allow for."""
    # The indicators add up to a constant, so a model that lacks one would seem to lack a season.
    residuals = residuals.with_terms(root_weights[None]) if cycles else residuals
    return [test for cycle in cycles if (test := _test(residuals, cycle, root_weights))]


def has_a_rival(residuals: Residuals, cycle: Cycle, root_weights: Floats, y: Floats) -> bool:
    """Whether a smooth curve, or one step that makes y's trend, leaves the season little to add.

    Over a few cycles, indicators and a line can imitate either.
    """
    time = cycle.periods / cycle.periods.max() - 0.5
    rivals = [time ** np.arange(4)[:, None]]
    straight = residuals.with_terms(rivals[0][:2] * root_weights)
    # What a step after each period would explain, from running sums.
    columns = (*straight.terms, straight.values, root_weights)
    sums = np.array([np.bincount(cycle.periods, c * root_weights) for c in columns]).cumsum(axis=1)
    heights, squares = -sums[-2], sums[-1] - np.sum(sums[:-2] ** 2, axis=0)
    is_with_the_trend = (heights * ((time - time.mean()) @ y) > 0) & (squares > 1e-9)
    if is_with_the_trend.any():
        last = np.argmax(np.where(is_with_the_trend, heights**2 / squares, 0))
        rivals.append(np.vstack([rivals[0][:2], cycle.periods > last]))
    rests = (residuals.with_terms(rival * root_weights) for rival in rivals)
    least = _LEAST_BEYOND_A_RIVAL * residuals.sse
    return any(_explained(rest, cycle.seasons, root_weights)[0] < least for rest in rests)


def _test(residuals: Residuals, cycle: Cycle, root_weights: Floats) -> SeasonTest | None:
    test = _f_test(residuals, cycle, root_weights)
    if test is None or test.p > 0.05 or (rest := cycle.taken_out(residuals, root_weights)).are_zero:
        return test
    # The F test assumes independent errors, so a few years of share prices would often pass it.
    # A season must also pass with the errors' autocorrelation removed (Cochrane–Orcutt).
    whitened = residuals.prewhitened(max(rest.autocorrelation, 0))
    again = _f_test(whitened, cycle.of_rows(np.arange(1, len(root_weights))), root_weights[1:])
    return test._replace(p=max(test.p, again.p)) if again else test


def _f_test(residuals: Residuals, cycle: Cycle, root_weights: Floats) -> SeasonTest | None:
    explained, added = _explained(residuals, cycle.seasons, root_weights)
    if not added or (df := residuals.df - added) < _FEWEST_DF or residuals.are_zero:
        return None
    f = explained / added / (max(residuals.sse - explained, 1e-30) / df)
    matters = explained >= _LEAST_SHARE * residuals.sse
    return SeasonTest(cycle, f, f_tail(f, added, df) if matters else 1.0)


def _explained(
    residuals: Residuals, seasons: NDArray[np.intp], root_weights: Floats
) -> tuple[float, int]:
    """The sum of squares that the indicators explain, and its degrees of freedom."""
    # The indicators are orthogonal, so their products with any column are sums by season.
    lengths = np.sqrt(np.bincount(seasons, root_weights**2))
    columns = (*residuals.terms, residuals.values)
    sums = np.array([np.bincount(seasons, column * root_weights) for column in columns])
    products = sums[:, lengths > 0] / lengths[lengths > 0]
    overlaps, with_residuals = products[:-1], products[-1]
    # The indicators' cross products once the terms are partialled out (Frisch–Waugh–Lovell).
    variances, directions = np.linalg.eigh(np.eye(len(with_residuals)) - overlaps.T @ overlaps)
    is_new = variances > 1e-10
    parts = (with_residuals @ directions[:, is_new]) ** 2 / variances[is_new]
    return float(parts.sum()), len(parts)
