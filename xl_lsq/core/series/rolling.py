"""Rolling regression: a fit for each window of rows, in time that does not grow with the window."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..arithmetic.double_double_array import rounded
from ..budget import current_budget, is_patient
from ..errors import DIV0, NUM, LsqError, counted
from ..solver.array_elimination import SUM_ROUNDING, Sums, eliminate_each
from ..solver.sample import Sample
from ..solver.scaling import plain_axis
from .window_sums import Runs, double_double_sums

MAX_VARIABLES = 20
_FIGURES_AT_A_TIME, _DOUBLE_DOUBLE_ROWS_AT_A_TIME = 100_000, 16_000
_BUFFER_SIZE = 256  # numpy copies rows that are shorter than its buffer, which is slower
_MOST_CANCELLATION = 2000  # past which plain doubles may not leave 11 digits
_DIGITS = (
    "The x columns so nearly repeat each other, or fit y so closely, that the digits needed are "
    "more work than one formula may take. Use fewer rows or columns, or xl_lsq.rolling in Python."
)


class Windows(NamedTuple):
    """A row for each window, at its last row. NaN where a figure is undefined."""

    coefficients: Floats
    standard_errors: Floats
    r2: Floats


@np.errstate(all="ignore")
def rolling_fits(sample: Sample, window: int) -> Windows:
    """A window of 0 holds every row so far."""
    size, n = len(sample.x) + 1, sample.n
    if size > MAX_VARIABLES + 1:
        raise LsqError(NUM, f"A rolling fit takes at most {MAX_VARIABLES} x columns.")
    if 0 < window < size or n < size:
        raise LsqError(DIV0, f"Each window needs at least {counted(size, 'row')} of numbers.")
    np.setbufsize(_BUFFER_SIZE)  # until errstate ends
    scales = np.array([plain_axis(span).scale for span in sample.spans])
    variables = [v if s == 1 else v * s for v, s in zip([*sample.x, sample.y], scales, strict=True)]
    series = _Series(variables, window, Runs.of(min(window or n, n)))
    height = series.runs.height
    figures = np.empty((2 * size + 1, -(-n // height), height))
    is_unsure = np.zeros(figures.shape[1:], bool)
    step = max(_FIGURES_AT_A_TIME // size // height, 1)
    for start in range(0, len(is_unsure), step):
        series.fit_plainly(start, figures[:, start : start + step], is_unsure[start : start + step])

    first = (window or size) - 1  # the row that ends the first window
    unsure_rows = np.flatnonzero(is_unsure.ravel()[first:n]) + first
    again = np.flatnonzero(np.bincount(unsure_rows // height))
    # A growing window may be unsure only while it is short.
    rows = height if window else int(unsure_rows.max(initial=0)) + 1
    _pay_for_double_doubles(len(again) * rows, size)
    step = max(_DOUBLE_DOUBLE_ROWS_AT_A_TIME // height, 1)
    for start in range(0, len(again), step):
        chosen = again[start : start + step]
        figures[:, chosen, :rows] = series.fit_closely(chosen, rows)

    figures = figures.reshape(len(figures), -1)[:, :n]
    figures[:, :first] = np.nan
    if (scales != 1).any():
        figures[:-1] *= np.tile(np.append(1, scales[:-1]) / scales[-1], 2)[:, None]
    return Windows(figures[:size].T, figures[size:-1].T, figures[-1])


def _pay_for_double_doubles(rows: int, size: int) -> None:
    if not is_patient():
        current_budget().spend(rows * size * (size * (size + 20) + 36), _DIGITS)


class _Series(NamedTuple):
    """Past either end the rows wrap round, so that windows that are not wanted are still easy."""

    variables: list[Floats]  # y is the last
    window: int
    runs: Runs

    def fit_plainly(self, start: int, figures: Floats, is_unsure: NDArray[np.bool_]) -> None:
        """In doubles: fill in the blocks from this one on."""
        runs, height = self.runs, self.runs.height
        first, end = (start - bool(self.window)) * height, (start + len(is_unsure)) * height
        stretches = [_wrapped(values, first, end) for values in self.variables]
        joins = np.array([rows[start * height - first :: height] for rows in stretches])
        joins = joins.repeat(runs.per_block, axis=1)[:, None]
        sums = runs.sums([runs.cut(rows.reshape(-1, height)) for rows in stretches], joins)
        counts = self.window or runs.cut(np.arange(1.0, height + 1)[None])
        found, cancels = _fits(sums, joins, counts)
        for matrix, blocks in zip(found, figures, strict=True):
            runs.join(matrix, blocks)
        if cancels.any():
            runs.join(cancels, is_unsure)

    def fit_closely(self, blocks: NDArray[np.intp], height: int) -> list[Floats]:
        """In double-doubles."""
        rows = blocks[:, None] * height + np.arange(-height * bool(self.window), height)
        data = np.array([values.take(rows, mode="wrap") for values in self.variables])
        earlier, current = np.split(data, 2, axis=2) if self.window else (None, data)
        counts = self.window or np.arange(1.0, height + 1)
        return _fits(double_double_sums(earlier, current), current[:, :, :1], counts)[0]


def _wrapped(values: Floats, first: int, end: int) -> Floats:
    """Several times as quick as `take`, for rows that go round no more than once."""
    inside, n = values[max(first, 0) : end], len(values)
    if len(inside) == end - first:
        return inside
    return np.concatenate([values[n + first :], inside, values[: max(end - n, 0)]])


def _fits(sums: Sums, joins: Floats, counts: Any) -> tuple[list[Floats], NDArray[np.bool_]]:
    """Each figure, worked out in the sums' own precision, and where that cancelled too much."""
    y = len(joins) - 1
    found = eliminate_each(sums, joins, counts)
    sse, raw = rounded(found.sse), rounded(sums[y, y])
    cancels: NDArray[np.bool_] = sse * _MOST_CANCELLATION < raw
    if cancels.any():
        sse = np.where(sse > SUM_ROUNDING * raw, sse, 0.0)
    for j, pivot in enumerate(found.pivots):
        cancels |= pivot * _MOST_CANCELLATION < rounded(sums[j, j])
    df = counts - 1 - sum(found.kept)
    variance, unexplained = sse * np.where(df > 0, 1 / df, np.nan), sse / rounded(found.sst)
    figures = [
        *map(rounded, found.coefficients),
        *(np.sqrt(np.multiply(f, variance, f), f) for f in found.variance_factors),
        np.subtract(1, unexplained, unexplained),
    ]
    for i, kept in enumerate(found.kept):
        if not kept.all():
            # A lone x that never varies has no slope, so the window's whole row is undefined.
            for row in figures if y == 1 else (figures[i + 1], figures[y + 2 + i]):
                row[~kept] = np.nan
    return figures, cancels
