"""Many short fits of lines or planes at once, as for each group or each y column.

x or y may be taken in logarithms. A fit that is in any doubt is left for the solver: one that is
perfect, has a coefficient near zero, or has a term that may be dependent.
"""

import itertools
import operator
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arithmetic import double_double
from ..arithmetic.blocks import LONGEST_BLOCK
from ..arithmetic.cross_products import stacked_cross_products
from ..arithmetic.decimals import Floats
from ..arithmetic.double_double_array import DoubleDoubleArray, rounded
from .array_elimination import SUM_ROUNDING, Sums, eliminate_each
from .error_bounds import Figures, are_plainly_small
from .sample import Sample
from .spans import Span

_FEWEST_SAMPLES, _MOST_VARIABLES = 20, 12  # outside these, one fit at a time is as quick
_FIGURES_IN_A_STACK, _STACKS_AT_A_TIME = 30_000, 100
_LEAST_SHARE = 2.0**-100  # of the greatest weight, or of the greatest value that has a logarithm
_LEAST_LOG_RANGE = 2.0**-20  # nearer to rounding, the solver's rank rule must judge
_MOST_LOG_ROUNDINGS = 64  # the error that the origins' logs add to the constant
_LARGEST_EXPONENT = 700


class BatchFit(NamedTuple):
    coefficients: list[float]  # the constant first, which is a factor if y is in logarithms
    t_ratios: list[float]
    r2: float  # in y's own units


class _Stack(NamedTuple):
    """Samples of about one length, by sample, then variable, then row. The last variable is y."""

    working: Floats  # less their origins, and padded with zeros
    origins: Floats  # the high and the low part of each
    y: Floats
    weights: Floats  # zero for padding
    is_weighted: bool
    is_safe: Any  # from overflow, underflow and logarithms that do not exist

    @classmethod
    def of(cls, run: list[Sample], is_log: Any) -> "_Stack":
        values = np.full((len(run), len(is_log), run[-1].n), np.nan)
        weights = np.zeros_like(values[:, 0])
        for own, own_weights, sample in zip(values, weights, run, strict=True):
            own[:-1, : sample.n], own[-1, : sample.n] = sample.x, sample.y
            own_weights[: sample.n] = 1 if sample.weights is None else sample.weights
        lowest, highest = np.fmin.reduce(values, axis=2), np.fmax.reduce(values, axis=2)
        span, is_padding = Span(lowest, highest), weights == 0
        origins = np.zeros((*lowest.shape, 2))
        origins[..., 0] = np.where(span.is_far_from_zero, (lowest + highest) / 2, 0.0)
        working, is_safe = values - origins[..., :1], span.is_moderate.all(axis=1)
        for j in np.flatnonzero(is_log):
            least, greatest = lowest[:, j], highest[:, j]
            working[:, j] = np.log1p((values[:, j] - least[:, None]) / least[:, None])
            origins[:, j, 0] = logarithm = np.log(least)
            origins[:, j, 1] = least * np.exp(-logarithm) - 1
            is_safe &= (least > _LEAST_SHARE * abs(greatest)) & (
                greatest > least * (1 + _LEAST_LOG_RANGE)
            )
        np.copyto(working, 0.0, where=is_padding[:, None])
        if is_weighted := any(sample.weights is not None for sample in run):
            weights = np.ldexp(weights, -np.frexp(weights.max(axis=1, keepdims=True))[1])
            is_safe &= ((weights > _LEAST_SHARE) | is_padding).all(axis=1)
        y = np.where(is_padding, 0, values[:, -1])
        return cls(working, origins, y, weights, is_weighted, is_safe)

    def sums(self) -> tuple[Floats, Floats, Floats]:
        """Each one's weighted sums of products, high and low, and their accuracy."""
        weights = self.weights[:, None]
        columns = np.concatenate([np.sign(weights), self.working], axis=1)
        if self.is_weighted:
            roots = double_double.square_root(weights)
            columns, lows = double_double.multiply(roots, (columns, None))
        high, low, accuracy = stacked_cross_products(columns)
        if self.is_weighted:
            low += (crossed := lows @ columns.mT) + crossed.mT
        return high, low, np.where(self.is_safe, accuracy, np.inf)

    def r2_in_y(self, coefficients: list[DoubleDoubleArray]) -> Floats:
        """From the working coefficients of a fit to ln y."""
        *terms, log_y = self.working.swapaxes(0, 1)
        constant, *slopes = (coefficient[:, None] for coefficient in coefficients)
        on_scale = sum(map(operator.mul, slopes, terms), constant - log_y)
        residuals, weights = self.y * np.expm1(rounded(on_scale)), self.weights
        deviations, total = self.y, weights.sum(axis=1, keepdims=True)
        for _ in range(2):  # the second takes out the rounding of the first mean
            deviations = deviations - (weights * deviations).sum(axis=1, keepdims=True) / total
        sse, sst = ((weights * values * values).sum(axis=1) for values in (residuals, deviations))
        return np.asarray((sst - sse) / sst)


@np.errstate(all="ignore")
def batch_fits(
    samples: Sequence[Sample], *, logs_x: bool = False, logs_y: bool = False
) -> dict[int, BatchFit]:
    """The fits that it can vouch for, by their samples' positions. All have the same terms."""
    suited = [
        index
        for index, sample in enumerate(samples)
        if len(sample.x) + 1 < sample.n <= LONGEST_BLOCK and not (logs_y and sample.weighting)
    ]
    if len(suited) < _FEWEST_SAMPLES or (width := len(samples[0].x)) > _MOST_VARIABLES:
        return {}
    suited.sort(key=lambda index: samples[index].n)
    is_log = np.array([*[logs_x] * width, logs_y])
    stacks = (_Stack.of(run, is_log) for run in _runs([samples[index] for index in suited]))
    fits: list[BatchFit | None] = []
    while some := [*itertools.islice(stacks, _STACKS_AT_A_TIME)]:
        fits += _fitted(some, is_log)
    return {index: fit for index, fit in zip(suited, fits, strict=True) if fit}


def _runs(shortest_first: list[Sample]) -> Iterator[list[Sample]]:
    """Samples of about one length, few enough to stay in the cache."""
    for bits, group in itertools.groupby(shortest_first, lambda sample: sample.n.bit_length()):
        alike = list(group)
        step = max(_FIGURES_IN_A_STACK // (len(alike[0].x) + 2) >> bits, 1)
        yield from (alike[start : start + step] for start in range(0, len(alike), step))


def _fitted(stacks: list[_Stack], is_log: Any) -> list[BatchFit | None]:
    parts = [(*s.sums(), s.origins, np.count_nonzero(s.weights, axis=1)) for s in stacks]
    high, low, accuracy, origins, counts = (np.concatenate(p).T for p in zip(*parts, strict=True))
    size, squares = len(is_log), high.diagonal().T[1:]
    sums: Sums = {
        (i - 1, j - 1) if i else (j - 1,): DoubleDoubleArray(high[i, j], low[i, j])
        for i, j in itertools.combinations_with_replacement(range(size + 1), 2)
        if j
    }
    total = DoubleDoubleArray(high[0, 0], low[0, 0])
    found = eliminate_each(sums, [*map(DoubleDoubleArray, *origins)], total)
    coefficients, sse = np.array([*map(rounded, found.coefficients)]), rounded(found.sse)

    # The constant's own share of the condition is at most 1 + width times that of the others.
    condition = size * (1 + size * np.sum(squares[:-1] * found.variance_factors[1:], axis=0))
    figures = Figures([*coefficients], found.variance_factors, sse)
    is_sure = are_plainly_small(figures, squares[-1], condition * (accuracy + SUM_ROUNDING))
    for kept in found.kept:
        is_sure &= kept
    roundings = is_log[:-1] @ abs(coefficients[1:]) + is_log[-1]
    is_sure &= roundings <= _MOST_LOG_ROUNDINGS * abs(coefficients[0])
    t = coefficients / np.sqrt(np.multiply(found.variance_factors, sse / (counts - size)))
    if is_log[-1]:
        is_sure &= (roundings <= _MOST_LOG_ROUNDINGS) & (abs(coefficients[0]) < _LARGEST_EXPONENT)
        coefficients[0] = np.exp(coefficients[0]) * (1 + found.coefficients[0].pair[1])
        slopes = found.coefficients[1:]
        constant = (sums[size - 1,] - sum(b * sums[j,] for j, b in enumerate(slopes))) / total
        r2 = _r2_in_y(stacks, [constant, *slopes])
        is_sure &= np.isfinite(r2)
    else:
        r2 = rounded((found.sst - found.sse) / found.sst)
    fits = map(BatchFit, coefficients.T.tolist(), t.T.tolist(), r2.tolist())
    return [fit if sure else None for fit, sure in zip(fits, is_sure, strict=True)]


def _r2_in_y(stacks: list[_Stack], working: list[DoubleDoubleArray]) -> Floats:
    edges = itertools.pairwise(itertools.accumulate((len(s.y) for s in stacks), initial=0))
    pairs = zip(stacks, edges, strict=True)
    return np.concatenate(
        [s.r2_in_y([c[start:stop] for c in working]) for s, (start, stop) in pairs]
    )
