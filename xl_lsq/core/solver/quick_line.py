"""A first attempt at a long, unweighted line, with sums in plain doubles.

Plain sums of x and y would lose the SSE of a good fit. So a line is guessed from a few points
and subtracted from y, and the solver finds only the correction. Its usual error bounds then
decide whether that was good enough.
"""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from ..arithmetic.blocks import aligned_empty
from ..arithmetic.cross_products import CrossProducts
from ..arithmetic.decimals import decimals
from .design import Design
from .scaling import Axis
from .terms import Columns

FEWEST_ROWS, _SUBSAMPLE_SIZE = 50_000, 64
# Summing in short runs keeps BLAS's rounding errors small, even where they all have one sign.
_RUN, _RUNS_PER_BLOCK = 256, 96
_SUM_ROUNDING = Decimal(2.0**-49)
_TIGHTEST_FIT = 90**2  # SSR over SSE, past which rounding the guess would cost digits


def guessed(design: Design) -> Design | None:
    """The same problem about a guessed line, or None if this attempt does not suit it."""
    sample, terms = design.sample, design.terms
    if not isinstance(terms, Columns) or terms.count > 1 or design.is_rounded:
        return None
    axes = (terms.axes[0], design.response)
    if not design.has_constant or any(a.reference or a.scale != 1 for a in axes):
        return None
    points = np.array(
        [values[:: sample.n // _SUBSAMPLE_SIZE] for values in (sample.x[0], sample.y)]
    )
    means = np.add.reduce(points, axis=1) / points.shape[1]
    points -= means[:, None]
    (sxx, sxy), (_, syy) = (points @ points.T).tolist()
    if not sxy * sxy < _TIGHTEST_FIT * (sxx * syy - sxy * sxy):
        return None
    x_axis, y_axis = (Axis(np.inf, centre=mean) for mean in means.tolist())
    return replace(design, terms=Columns((x_axis,)), response=y_axis, guessed_slope=sxy / sxx)


def plain_sums(design: Design) -> CrossProducts:
    """The sums of products of 1, the working x, and r, the residual from the guessed line."""
    assert isinstance(design.terms, Columns)
    x, y, n = design.sample.x[0], design.sample.y, design.sample.n
    constants = design.terms.axes[0].centre, design.response.centre, design.guessed_slope
    x_centre, y_centre, slope = map(np.array, constants)
    height = _RUN * _RUNS_PER_BLOCK
    block, ones = aligned_empty(3, height), np.ones(_RUN)
    runs = block[:2].reshape(2, -1, _RUN)
    x_part, rest, rise = block
    # Σx, Σr, Σx², Σr² and Σxr, for each run.
    found = np.empty((5, -(-n // height), _RUNS_PER_BLOCK))
    for index, start in enumerate(range(0, n, height)):
        if n - start < height:
            block[:, n - start :] = 0
            x_part, rest, rise = block[:, : n - start]
        np.subtract(x[start : start + height], x_centre, x_part)
        np.subtract(y[start : start + height], y_centre, rest)
        np.subtract(rest, np.multiply(x_part, slope, rise), rest)
        np.matmul(runs, ones, found[:2, index])
        np.vecdot(runs, runs, found[2:4, index])
        np.vecdot(runs[0], runs[1], found[4, index])
    sx, sr, sxx, srr, sxr = np.add.reduce(found.reshape(5, -1), axis=1).tolist()
    return CrossProducts(decimals([[n, sx, sr], [sx, sxx, sxr], [sr, sxr, srr]]), _SUM_ROUNDING)
