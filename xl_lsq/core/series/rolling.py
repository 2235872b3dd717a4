"""Rolling regression: a fit for each window of rows, in time that does not grow with the window."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..arithmetic.double_double_array import rounded
from ..errors import DIV0, NUM, LsqError, counted
from ..solver import rank
from ..solver.sample import Sample
from ..solver.scaling import plain_axis
from .window_sums import Sums, double_double_sums, plain_sums

MAX_VARIABLES = 20
_ROWS_AT_A_TIME = 16_000
_MOST_CANCELLATION = 2000  # past which plain doubles may not leave 11 digits
_SUM_ROUNDING = 2.0**-96  # of the double-double sums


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


def _is_independent(
    pivot: Floats,
    raw: Floats,
    slopes: dict[int, Any],
    spreads: list[Floats],
    means: list[Floats],
    counts: Any,
) -> Any:
    """The rank rule, in each window, for the last of these variables. `slopes` are on the others.

    `raw` is the sum of squares that the pivot was worked out from.
    """
    # The extremes nearly always settle every window at once.
    most, level = raw.max(), max(means[-1].max(), -means[-1].min())
    if rank.is_plainly_independent(pivot.min(), most, most + np.max(counts) * level**2):
        return np.True_
    squares = [spread + counts * mean**2 for spread, mean in zip(spreads, means, strict=True)]
    parts = (np.abs(rounded(slope)) * np.sqrt(squares[i]) for i, slope in slopes.items())
    combined = sum(parts, np.sqrt(squares[-1]))
    return rank.is_independent(pivot - _SUM_ROUNDING * raw, spreads[-1], squares[-1], combined)


def _fit_blocks(sums: Sums, current: Floats, counts: Any, figures: Floats) -> NDArray[np.bool_]:
    """Fill `figures`, in the sums' own precision, and say where that cancelled too much."""
    y = len(current) - 1
    means = [sums[i,] / counts for i in range(y + 1)]
    left = {key: total - sums[key[0],] * means[key[1]] for key, total in sums.items() if key[1:]}
    sst = rounded(left[y, y])
    terms: Any = y + 1.0
    is_unsure, is_kept = np.zeros(sst.shape, bool), []

    # Gram–Schmidt on the centred sums of products. As each x is eliminated, `left` becomes the
    # sums of the later variables' residuals, `slopes[j][i]` variable j's coefficient on x_i,
    # `centres[j]` its intercept, and `factors` the diagonal of (XᵀX)⁻¹.
    slopes: list[dict[int, Any]] = [{} for _ in range(y + 1)]
    centres = [mean + values[:, :1] for mean, values in zip(means, current, strict=True)]
    factors: dict[int, Any] = {0: 1 / counts}
    spreads, levels = [rounded(left[j, j]) for j in range(y)], [*map(rounded, centres)]
    for j in range(y):
        pivot, raw = left[j, j], rounded(sums[j, j])
        is_unsure |= rounded(pivot) * _MOST_CANCELLATION < raw
        so_far = spreads[: j + 1], levels[: j + 1]
        is_kept.append(kept := _is_independent(rounded(pivot), raw, slopes[j], *so_far, counts))
        if not kept.all():
            pivot = pivot + np.where(kept, 0, 2.0**900)  # so that dividing by it gives zero
            terms = terms - ~kept
        factors[0] = factors[0] + rounded(centres[j]) ** 2 / rounded(pivot)
        factors[j + 1] = 1 / rounded(pivot)
        for i, earlier in slopes[j].items():
            factors[i + 1] += rounded(earlier) ** 2 / rounded(pivot)
        for later in range(j + 1, y + 1):
            slopes[later][j] = slope = left[j, later] / pivot
            centres[later] = centres[later] - slope * centres[j]
            for i, earlier in slopes[j].items():
                slopes[later][i] = slopes[later][i] - slope * earlier
            for other in range(later, y + 1):
                left[later, other] = left[later, other] - slope * left[j, other]

    sse, raw = rounded(left[y, y]), rounded(sums[y, y])
    is_unsure |= sse * _MOST_CANCELLATION < raw
    if is_unsure.any():
        sse = np.where(sse > _SUM_ROUNDING * raw, sse, 0.0)
    variance = sse * np.where(counts > terms, 1 / np.subtract(counts, terms), np.nan)
    figures[0] = rounded(centres[y])
    np.subtract(1, sse / sst, out=figures[-1])
    for i, factor in factors.items():
        np.sqrt(np.multiply(factor, variance, out=factor), out=figures[y + 1 + i])
    for i, kept in enumerate(is_kept):
        figures[i + 1] = rounded(slopes[y][i])
        if not kept.all():
            # A lone x that never varies has no slope, so the window's whole row is undefined.
            for row in figures if y == 1 else (figures[i + 1], figures[y + 2 + i]):
                row[~kept] = np.nan
    return is_unsure
