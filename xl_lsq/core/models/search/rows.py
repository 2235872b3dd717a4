"""Putting the rows in order, and making fewer of them for a search."""

import numpy as np
from numpy.typing import NDArray

from ...arithmetic.decimals import Floats
from ...solver.sample import Sample

_FEW = 500  # rows, for which `lexsort` is quickest
_WIDE = 4  # times the mean width of a stretch of rows


def sorted_rows(sample: Sample) -> NDArray[np.intp]:
    """An order of the rows that does not depend on the order they came in."""
    keys = [*sample.x, sample.y, *(() if sample.weights is None else (sample.weights,))]
    if sample.n <= _FEW:
        return np.lexsort(keys[::-1])
    # The same order, from unstable sorts, which are several times quicker.
    key = keys.pop(0)
    if (key[1:] > key[:-1]).all():
        return np.arange(sample.n)
    order = np.argsort(key)
    for tie_break in keys:
        in_order = key[order]
        if (is_new := in_order[1:] != in_order[:-1]).all():
            break
        key = _ranks(order, is_new) * sample.n
        in_order = tie_break[order := np.argsort(tie_break)]
        key += _ranks(order, in_order[1:] != in_order[:-1])
        order = np.argsort(key)
    return order


def _ranks(order: NDArray[np.intp], is_new: NDArray[np.bool_]) -> Floats:
    """Equal values share a rank."""
    ranks = np.zeros(len(order))
    ranks[order[1:]] = np.cumsum(is_new)
    return ranks


def spread_rows(x: Floats, factors: Floats | None, count: int) -> tuple[NDArray[np.intp], Floats]:
    """A row from each stretch, drawn by its weight, and the weight of the whole stretch.

    The ends stand alone. Even steps would alias a wave.
    """
    starts = _narrowed(x, np.append(0, np.linspace(1, len(x) - 1, count - 1).astype(np.intp)))
    sizes = np.diff(starts, append=len(x))
    offsets = np.roll(np.random.default_rng(0).random(len(starts)), 1)
    if factors is None:
        return starts + (offsets * sizes).astype(np.intp), sizes.astype(float)
    weights = np.maximum(np.square(factors), 1e-300)
    totals = np.add.reduceat(weights, starts)
    shares = np.cumsum(weights / np.repeat(totals, sizes))
    rows = shares.searchsorted(np.arange(len(starts)) + offsets)
    return np.clip(rows, starts, starts + sizes - 1), totals


def bin_starts(x: Floats, most: int) -> NDArray[np.intp]:
    """Of bins that are both short in rows and narrow in x. An x that fills one is alone in it.

    They shorten towards each end, where a quick decay shows.
    """
    quantiles = x[:: (step := 1 + 2 * len(x) // most)]
    repeated = quantiles[1:][quantiles[1:] == quantiles[:-1]]
    shares = np.arange(most // 2) / (most // 2)
    near_ends = step >> np.arange(1, min(step.bit_length(), 6))
    edges = [quantiles, np.nextafter(repeated, np.inf), x[0] * (1 - shares) + x[-1] * shares]
    starts = np.unique(np.searchsorted(x, np.concatenate([*edges, x[near_ends], x[-near_ends]])))
    return _narrowed(x, starts[starts < len(x)])


def _narrowed(x: Floats, starts: NDArray[np.intp]) -> NDArray[np.intp]:
    """With stretches far wider than the rest halved, or a bunch would hide the sparse rows."""
    most = 2 * len(starts)
    while len(starts) < most:
        ends = np.append(starts[1:], len(x)) - 1
        halves = x[ends] / 2 - x[starts] / 2
        usual = halves.sum() / max(np.count_nonzero(ends > starts), 1)
        is_wide = halves > max(_WIDE * usual, halves.max() / 2)
        if not is_wide.any():
            break
        middles = x.searchsorted(x[starts[is_wide]] + halves[is_wide], "right")
        starts = np.union1d(starts, np.minimum(middles, x.searchsorted(x[ends[is_wide]])))
    return starts


def pooled(
    x: Floats, y: Floats, weights: Floats, starts: NDArray[np.intp]
) -> tuple[Floats, Floats, Floats]:
    """Each bin's mean x, mean y and total weight. Equal x keep their exact value."""
    totals = np.add.reduceat(weights, starts)
    offsets = x - np.repeat(x[starts], np.diff(starts, append=len(x)))
    offsets *= weights
    mean_x = x[starts] + np.add.reduceat(offsets, starts) / totals
    return mean_x, np.add.reduceat(np.multiply(y, weights, offsets), starts) / totals, totals
