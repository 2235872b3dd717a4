"""Many short, unweighted linear fits at once, as for each group or each y column.

A fit that is in any doubt is left for the solver: one that is perfect, has a coefficient near
zero, or has a term that may be dependent.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arithmetic.blocks import LONGEST_BLOCK
from ..arithmetic.cross_products import stacked_cross_products
from ..arithmetic.decimals import Floats
from ..arithmetic.double_double_array import DoubleDoubleArray, rounded
from .array_elimination import SUM_ROUNDING, Sums, eliminate_each
from .error_bounds import Figures, are_plainly_small
from .sample import Sample
from .spans import Span

_FEWEST_SAMPLES, _MOST_VARIABLES = 20, 12  # outside these, one fit at a time is as quick
_FIGURES_AT_A_TIME = 30_000


class BatchFit(NamedTuple):
    coefficients: list[float]  # the constant first
    t_ratios: list[float]
    r2: float


@np.errstate(all="ignore")
def batch_fits(samples: Sequence[Sample]) -> dict[int, BatchFit]:
    """The fits that it can vouch for, by their samples' positions. All have the same terms."""
    suited = [
        index
        for index, sample in enumerate(samples)
        if sample.weights is None and len(sample.x) + 1 < sample.n <= LONGEST_BLOCK
    ]
    if len(suited) < _FEWEST_SAMPLES or (width := len(samples[0].x)) > _MOST_VARIABLES:
        return {}
    suited.sort(key=lambda index: samples[index].n)
    parts = map(_summed, _runs([samples[index] for index in suited]))
    high, low, accuracy, origins = (np.concatenate(part).T for part in zip(*parts, strict=True))
    counts, squares = high[0, 0], high.diagonal().T[1:]
    sums: Sums = {
        (i - 1, j - 1) if i else (j - 1,): DoubleDoubleArray(high[i, j], low[i, j])
        for i, j in itertools.combinations_with_replacement(range(width + 2), 2)
        if j
    }
    found = eliminate_each(sums, origins, counts)
    coefficients, sse = [*map(rounded, found.coefficients)], rounded(found.sse)

    # The constant's own share of the condition is at most 1 + width times that of the others.
    of_slopes = np.sum(squares[:-1] * found.variance_factors[1:], axis=0)
    condition = (width + 1) * (1 + (width + 1) * of_slopes)
    figures = Figures(coefficients, found.variance_factors, sse)
    is_sure = are_plainly_small(figures, squares[-1], condition * (accuracy + SUM_ROUNDING))
    for kept in found.kept:
        is_sure &= kept
    errors = np.sqrt(np.multiply(found.variance_factors, sse / (counts - width - 1)))
    r2 = rounded((found.sst - found.sse) / found.sst)
    rows = np.transpose(coefficients).tolist(), (coefficients / errors).T.tolist(), r2.tolist()
    return dict(itertools.compress(zip(suited, map(BatchFit, *rows), strict=True), is_sure))


def _runs(shortest_first: list[Sample]) -> Iterator[list[Sample]]:
    """Samples of about one length, few enough to stay in the cache."""
    for bits, group in itertools.groupby(shortest_first, lambda sample: sample.n.bit_length()):
        alike = list(group)
        step = max(_FIGURES_AT_A_TIME // (len(alike[0].x) + 2) >> bits, 1)
        yield from (alike[start : start + step] for start in range(0, len(alike), step))


def _summed(run: list[Sample]) -> tuple[Floats, Floats, Floats, Floats]:
    """Each one's sums of products, high and low, their accuracy, and the origins they are about."""
    columns = np.full((len(run), len(run[0].x) + 2, run[-1].n), np.nan)
    for own, sample in zip(columns, run, strict=True):
        own[1:-1, : sample.n], own[-1, : sample.n] = sample.x, sample.y
    variables, is_padding = columns[:, 1:], np.isnan(columns[:, -1:])
    lowest, highest = np.fmin.reduce(variables, axis=2), np.fmax.reduce(variables, axis=2)
    span = Span(lowest, highest)
    origins = np.where(span.is_far_from_zero, (lowest + highest) / 2, 0.0)
    variables -= origins[:, :, None]
    columns[:, 0] = 1
    np.copyto(columns, 0.0, where=is_padding)
    high, low, accuracy = stacked_cross_products(columns)
    return high, low, np.where(span.is_moderate.all(axis=1), accuracy, np.inf), origins
