"""Putting the rows in order, and making fewer of them for a search."""

import numpy as np
from numpy.typing import NDArray

from ...arithmetic.decimals import Floats
from ...solver.sample import Sample

_FEW = 500  # rows, for which `lexsort` is quickest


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


def spread_rows(n: int, count: int) -> NDArray[np.intp]:
    """The ends, and a row from each of equal stretches. Even steps would alias a wave."""
    offsets = np.random.default_rng(0).random(count - 2)
    edges = np.linspace(1, n - 1, count - 1).astype(np.intp)
    return np.concatenate([[0], edges[:-1] + (offsets * np.diff(edges)).astype(np.intp), [n - 1]])


def bin_starts(x: Floats, most: int) -> NDArray[np.intp]:
    """Of bins that are both short in rows and narrow in x. An x that fills one is alone in it."""
    quantiles = x[:: 1 + 2 * len(x) // most]
    repeated = quantiles[1:][quantiles[1:] == quantiles[:-1]]
    shares = np.arange(most // 2) / (most // 2)
    edges = [quantiles, np.nextafter(repeated, np.inf), x[0] * (1 - shares) + x[-1] * shares]
    starts = np.unique(np.searchsorted(x, np.concatenate(edges)))
    return starts[starts < len(x)]


def pooled(
    x: Floats, y: Floats, weights: Floats, starts: NDArray[np.intp]
) -> tuple[Floats, Floats, Floats]:
    """Each bin's mean x, mean y and total weight. Equal x keep their exact value."""
    totals = np.add.reduceat(weights, starts)
    offsets = x - np.repeat(x[starts], np.diff(starts, append=len(x)))
    offsets *= weights
    mean_x = x[starts] + np.add.reduceat(offsets, starts) / totals
    return mean_x, np.add.reduceat(np.multiply(y, weights, offsets), starts) / totals, totals
