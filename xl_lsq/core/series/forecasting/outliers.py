"""Rare episodes that a series came back from: one wild month, or a collapse and recovery."""

import numpy as np
from numpy.typing import NDArray

from ...arithmetic.decimals import Floats
from ...arithmetic.sizes import median
from .seasons import by_cycle, middling_power, to_scale
from .smoothing import windows

_FEWEST = 8
_PEAK, _EDGE = 7.0, 2.0  # in median steps
_DWARFS = 6
_PERIODS_PER_EPISODE = 40
_ROUNDING = 1e-9
_MOST_SORTED = 1_000_000


def _running_median(z: Floats, reach: int) -> Floats:
    """Each end is padded with the median of its three values, so two there set a new level."""
    lag = min(2 * reach, len(z) // 4)
    line = median(z[lag:] - z[:-lag]) / lag * np.arange(len(z), dtype=float)
    z = z - line
    padded = np.concatenate([np.full(reach, median(z[:3])), z, np.full(reach, median(z[-3:]))])
    if len(z) * reach > _MOST_SORTED:
        from scipy import ndimage  # which is quick on long windows, but slow to import

        return np.asarray(line + ndimage.median_filter(padded, 2 * reach + 1)[reach:-reach])
    return np.asarray(line + np.sort(windows(padded, 2 * reach + 1))[:, reach])


def _phase_medians(values: Floats, length: int) -> Floats:
    """For each period, the median of its place in the cycle. NaN is a gap.

    Of two values the one nearer zero is taken, since their mean would follow a wild one.
    """
    table = np.sort(by_cycle(values, length, np.nan), axis=0)
    counts, columns = (table == table).sum(axis=0), np.arange(length)
    low, high = table[(counts - 1) // 2, columns], table[counts // 2, columns]
    medians = np.where(counts > 2, (low + high) / 2, np.minimum(np.maximum(low, 0), high))
    return np.where(counts > 0, medians, 0)[np.arange(-len(values), 0) % length]


def wild_periods(y: Floats, known: NDArray[np.bool_], length: int, reach: int) -> NDArray[np.bool_]:
    """`length` is the season's, or 0. An episode lasts for `reach` periods at most."""
    wild = np.zeros(len(y), bool)
    if np.count_nonzero(known) < _FEWEST:
        return wild
    z = to_scale(y, middling_power(y))
    if length:
        z = z - _phase_medians(np.where(known, z - _running_median(z, length // 2), np.nan), length)
    steps = np.diff(z[known])
    sizes = np.abs(z - _running_median(z, reach)) * known
    # An end value cannot be seen to revert, so its step must dwarf those beside it.
    for end, beside in ((0, steps[1:_FEWEST]), (-1, steps[-_FEWEST:-1])):
        sizes[end] *= abs(steps[end]) > _DWARFS * np.abs(beside).max()
    unit = max(median(np.abs(steps - median(steps))), 1.5 * median(sizes[known]), _ROUNDING)
    if sizes.max() < _PEAK * unit:
        return wild

    edges = np.flatnonzero(np.diff(sizes > _EDGE * unit, prepend=False, append=False))
    peaks = np.maximum.reduceat(np.append(sizes, 0), edges)[::2]
    # What happens often is part of the series, and belongs in its bands.
    most = 1 + len(y) // _PERIODS_PER_EPISODE
    usual = np.sort(peaks)[-most - 1] if len(peaks) > most else 0
    for start, stop in edges.reshape(-1, 2)[peaks >= max(_PEAK * unit, 2 * usual)]:
        wild[start:stop] = True
    return wild
