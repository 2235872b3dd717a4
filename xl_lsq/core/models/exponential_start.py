"""Where to start a·e^(b·x), whose SSE has several minima if x has a gap or a far point."""

import numpy as np

from ..arithmetic.decimals import Floats
from ..solver.sample import Sample
from .search.rows import bin_starts, pooled

_BINS, _MOST_VALLEYS, _ZOOMS = 100, 4, 5
_CELLS, _CROWDED = 2000, 0.02
_SLOWEST, _QUICKEST = 0.25, 1e18
_BESIDE, _ACROSS = np.array([-1, 1]), np.linspace(0, 1, 17)


@np.errstate(all="ignore")
def exponential_start(sample: Sample) -> tuple[float, Floats, int]:
    """The curve's greatest value, its rates, and the row of that value. Each x spans −1 to 1.

    A fit of ln|y| with weights y² is most often close. Then each rate is tried at every scale.
    """
    peak = sample.y.max() if sample.y.max() >= -sample.y.min() else sample.y.min()
    y = sample.y / (peak or 1)
    weights = np.ones(sample.n) if sample.weights is None else sample.weights / sample.weights.max()
    sizes = np.maximum(y, 1e-100)
    rows = np.vstack([sizes, sample.x * sizes])
    rates = np.linalg.lstsq(rows @ rows.T, rows @ (np.log(sizes) * sizes))[0][1:]
    exponents = rates @ sample.x
    for j, x in enumerate(sample.x):
        if len(rates) == 1:
            rate = _best_rate(x, y, weights, rates[j])
        else:
            rest = exponents - rates[j] * x
            others = np.exp(np.maximum(rest - rest.max(), -200))
            rate = _best_rate(x, y / others, weights * others**2, rates[j])
        exponents += (rate - rates[j]) * x
        rates[j] = rate
    top = int(exponents.argmax())
    shape = np.exp(exponents - exponents[top])
    weights *= shape
    return float(peak * (y @ weights) / (shape @ weights)), rates, top


def _best_rate(x: Floats, y: Floats, weights: Floats, guess: float) -> float:
    """Up to rates so quick that the first or the last x stands alone."""
    x, y, weights = _in_bins(x, y, np.maximum(weights, 1e-300))
    falls = _rates(x[x.searchsorted(x[0], "right")] - x[0])
    rises = _rates(x[-1] - x[x.searchsorted(x[-1]) - 1])
    rates = np.sort(np.concatenate([-falls, [guess], rises]))

    def explained(rates: Floats) -> Floats:
        tops = np.where(rates < 0, x[0], x[-1])
        shapes = np.exp(np.maximum(rates[..., None] * (x - tops[..., None]), -300))
        return np.asarray((shapes @ (weights * y)) ** 2 / (shapes**2 @ weights))

    gains = np.concatenate([[-1], explained(rates), [-1]])
    valleys = np.flatnonzero((gains[1:-1] > gains[:-2]) & (gains[1:-1] >= gains[2:]))
    if len(valleys) < 2:
        return float(rates[gains[1:-1].argmax()])
    # The grid may miss the floor of a narrow valley, so each is found before they are compared.
    best = valleys[np.argsort(-gains[1 + valleys])[:_MOST_VALLEYS], None]
    grids = np.tile(rates, (len(best), 1))
    for _ in range(_ZOOMS):
        ends = np.take_along_axis(grids, np.clip(best + _BESIDE, 0, grids.shape[1] - 1), axis=1)
        grids = ends[:, :1] + np.diff(ends) * _ACROSS
        best = (gains := explained(grids)).argmax(axis=1, keepdims=True)
    return float(grids.flat[gains.argmax()])


def _in_bins(x: Floats, y: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """In order of x. Long data needs no sorting, unless much of it falls in one narrow cell."""
    cells = ((x - x.min()) * (_CELLS / 2)).astype(np.intp)
    if len(x) > _CELLS and (counts := np.bincount(cells)).max() < _CROWDED * len(x):
        totals, *sums = (np.bincount(cells, weights * v)[counts > 0] for v in (1, x, y))
        x, y, weights = sums[0] / totals, sums[1] / totals, np.asarray(totals, float)
    order = np.argsort(x)
    x, y, weights = x[order], y[order], weights[order]
    return pooled(x, y, weights, bin_starts(x, _BINS)) if len(x) > _BINS else (x, y, weights)


def _rates(gap: float) -> Floats:
    doublings = np.log2(min(16 / gap, _QUICKEST) / _SLOWEST)
    return np.asarray(_SLOWEST * np.exp2(np.arange(0, doublings, 0.5)))
