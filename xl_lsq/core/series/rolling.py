"""Rolling regression: a fit for each window of rows, in time that does not grow with the window."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..arithmetic.double_double_array import rounded
from ..errors import DIV0, NUM, LsqError, counted
from ..solver.array_elimination import SUM_ROUNDING, Sums, eliminate_each
from ..solver.sample import Sample
from ..solver.scaling import plain_axis
from .window_sums import double_double_sums, plain_sums

MAX_VARIABLES = 20
_ROWS_AT_A_TIME = 16_000
_MOST_CANCELLATION = 2000  # past which plain doubles may not leave 11 digits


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
    height = min(window or n, n)
    blocks = -(-n // height)
    scales = np.array([plain_axis(span).scale for span in (*sample.x_spans, sample.y_span)])
    data = np.empty((size, blocks + 1, height))
    flat = data.reshape(size, -1)
    for row, values, scale in zip(flat, (*sample.x, sample.y), scales, strict=True):
        np.multiply(values, scale, row[height : height + n])
        row[:height], row[height + n :] = row[height], row[height + n - 1]

    counts = float(height) if window else np.arange(1.0, n + 1)
    figures = np.empty((2 * size + 1, blocks, height))
    doubtful = np.empty(blocks, bool)
    step = max(_ROWS_AT_A_TIME // height, 1)
    for start in range(0, blocks, step):
        part = slice(start, min(start + step, blocks))
        earlier, current = data[:, part], data[:, part.start + 1 : part.stop + 1]
        is_unsure = _fit_blocks(
            plain_sums(earlier if window else None, current), current, counts, figures[:, part]
        )
        if not start:
            is_unsure[0, : height - 1 if window else size - 1] = False
        doubtful[part] = is_unsure.any(axis=1)
    again = np.flatnonzero(doubtful)
    for start in range(0, len(again), step):
        chosen = again[start : start + step]
        better = np.empty((len(figures), len(chosen), height))
        current = data[:, chosen + 1]
        _fit_blocks(
            double_double_sums(data[:, chosen] if window else None, current),
            current,
            counts,
            better,
        )
        figures[:, chosen] = better

    figures = figures.reshape(len(figures), -1)[:, :n]
    figures[:, : (window or size) - 1] = np.nan
    if (scales != 1).any():
        figures[:-1] *= np.tile(np.append(1, scales[:-1]) / scales[-1], 2)[:, None]
    return Windows(figures[:size].T, figures[size:-1].T, figures[-1])


def _fit_blocks(sums: Sums, current: Floats, counts: Any, figures: Floats) -> NDArray[np.bool_]:
    """Fill `figures`, in the sums' own precision, and say where that cancelled too much."""
    y = len(current) - 1
    found = eliminate_each(sums, current[:, :, :1], counts)
    sse, raw = rounded(found.sse), rounded(sums[y, y])
    is_unsure: NDArray[np.bool_] = sse * _MOST_CANCELLATION < raw
    if is_unsure.any():
        sse = np.where(sse > SUM_ROUNDING * raw, sse, 0.0)
    for j, pivot in enumerate(found.pivots):
        is_unsure |= pivot * _MOST_CANCELLATION < rounded(sums[j, j])
    df = counts - 1 - sum(found.kept)
    variance = sse * np.where(df > 0, 1 / df, np.nan)
    np.subtract(1, sse / rounded(found.sst), out=figures[-1])
    for i, factor in enumerate(found.variance_factors):
        figures[i] = rounded(found.coefficients[i])
        np.sqrt(np.multiply(factor, variance, out=factor), out=figures[y + 1 + i])
    for i, kept in enumerate(found.kept):
        if not kept.all():
            # A lone x that never varies has no slope, so the window's whole row is undefined.
            for row in figures if y == 1 else (figures[i + 1], figures[y + 2 + i]):
                row[~kept] = np.nan
    return is_unsure
