"""Gram–Schmidt on the sums of many small fits at once, each with a constant.

Every figure is an array, with a place for each fit. It may be of doubles or of double-doubles.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..arithmetic.decimals import Floats
from ..arithmetic.double_double_array import rounded
from . import rank

# By variable, (i,), and by product, (i, j) with i ≤ j. The last variable is y.
Sums: TypeAlias = dict[tuple[int, ...], Any]

SUM_ROUNDING = 2.0**-96  # of double-double sums


class Eliminations(NamedTuple):
    coefficients: list[Any]  # the constant first
    variance_factors: list[Floats]  # the diagonal of (XᵀX)⁻¹
    sse: Any
    sst: Any
    # For each x:
    pivots: list[Floats]
    kept: list[Any]


def eliminate_each(sums: Sums, origins: Any, totals: Any) -> Eliminations:
    """The sums are of each variable less its origin. `totals` are those of the rows' weights."""
    y, counts = len(origins) - 1, rounded(totals)
    means = [sums[i,] / totals for i in range(y + 1)]
    left = {key: total - sums[key[0],] * means[key[1]] for key, total in sums.items() if key[1:]}
    sst, pivots, is_kept = left[y, y], [], []

    # As each x is eliminated, `left` becomes the sums of the later variables' residuals,
    # `slopes[j][i]` variable j's coefficient on x_i, and `centres[j]` its intercept.
    slopes: list[list[Any]] = [[] for _ in range(y + 1)]
    centres = [mean + origin for mean, origin in zip(means, origins, strict=True)]
    factors = [1 / counts]
    spreads, levels = [rounded(left[j, j]) for j in range(y)], [*map(rounded, centres)]
    for j in range(y):
        pivots.append(rounded(pivot := left[j, j]))
        so_far = slopes[j], spreads[: j + 1], levels[: j + 1]
        is_kept.append(kept := _is_independent(pivots[j], rounded(sums[j, j]), *so_far, counts))
        if not kept.all():
            pivot = pivot + np.where(kept, 0, 2.0**900)  # so that dividing by it gives zero
        reciprocal = 1 / rounded(pivot)
        for i, earlier in enumerate([centres[j], *slopes[j]]):
            factors[i] = factors[i] + rounded(earlier) ** 2 * reciprocal
        factors.append(reciprocal)
        for later in range(j + 1, y + 1):
            slope = left[j, later] / pivot
            centres[later] = centres[later] - slope * centres[j]
            pairs = zip(slopes[later], slopes[j], strict=True)
            slopes[later] = [*(own - slope * earlier for own, earlier in pairs), slope]
            for other in range(later, y + 1):
                left[later, other] = left[later, other] - slope * left[j, other]
    return Eliminations([centres[y], *slopes[y]], factors, left[y, y], sst, pivots, is_kept)


def _is_independent(
    pivot: Floats,
    raw: Floats,
    slopes: list[Any],
    spreads: list[Floats],
    means: list[Floats],
    counts: Any,
) -> Any:
    """The rank rule, in each fit, for the last of these variables. `slopes` are on the others.

    `raw` is the sum of squares that the pivot was worked out from.
    """
    # The extremes nearly always settle every fit at once.
    most, level = raw.max(), max(means[-1].max(), -means[-1].min())
    if rank.is_plainly_independent(pivot.min(), most, most + np.max(counts) * level**2):
        return np.True_
    squares = [spread + counts * mean**2 for spread, mean in zip(spreads, means, strict=True)]
    parts = (np.abs(rounded(slope)) * np.sqrt(squares[i]) for i, slope in enumerate(slopes))
    combined = sum(parts, np.sqrt(squares[-1]))
    return rank.is_independent(pivot - SUM_ROUNDING * raw, spreads[-1], squares[-1], combined)
