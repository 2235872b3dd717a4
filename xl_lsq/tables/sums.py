"""Whether a row is the sum, the mean or another summary of other rows."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.arithmetic.decimals import Floats
from .cell_classes import Mask

_ROUNDING = 1e-9
# A printed total may differ from the sum of printed figures by this much of itself.
_MOST_MISS_OF_A_LABELLED, _MOST_MISS_UNLABELLED = 0.02, 2e-4
_LONGEST_SORTED, _LONGEST_GROUP = 200_000, 400
_OF_THE_WHOLE: dict[str, Callable[..., Any]] = {
    "min minimum": np.nanmin,
    "max maximum": np.nanmax,
    "median": np.nanmedian,
    "sd std stdev stddev dev deviation": partial(np.nanstd, ddof=1),
}


def _last_place(row: Floats) -> Floats:
    """Half of the last decimal place that each figure shows."""
    places = np.arange(10)[:, None]
    shifted = row * 10.0**places
    is_whole = np.abs(shifted - np.rint(shifted)) <= 1e-6
    return np.asarray(0.5 * 10.0 ** -np.where(is_whole.any(axis=0), is_whole.argmax(axis=0), 12))


def _agree(row: Floats, figures: Floats, roundings: Floats | float, most_miss: float) -> Mask:
    """For each row of figures, and each column. A blank in `row` agrees with anything."""
    size = np.abs(row)
    slack = np.minimum(_last_place(row) * roundings, most_miss * size) + _ROUNDING * size
    return np.asarray((np.abs(figures - row) <= slack) | np.isnan(row))


class Figures:
    """Columns of figures, with running totals of the rows that cannot be summaries."""

    def __init__(self, figures: Floats, is_part: Mask) -> None:
        self._figures, self._is_part = figures, is_part
        self._parts = np.where(is_part[:, None], figures, np.nan)
        zeros = np.zeros((1, figures.shape[1]))
        self._sums = np.vstack([zeros, np.nancumsum(self._parts, axis=0)])
        self._counts = np.vstack([zeros, np.cumsum(~np.isnan(self._parts), axis=0)])
        self._breaks = np.flatnonzero(~is_part)

    def _runs(self, row: int) -> Iterator[tuple[int, int]]:
        """The ranges that a row might sum: its group or all rows above it, and likewise below."""
        count, index = len(self._figures), int(np.searchsorted(self._breaks, row))
        while index and self._breaks[index - 1] == self._breaks[index] - 1 > row - 12:
            index -= 1
        yield self._breaks[index - 1] + 1 if index else 0, row
        yield 0, row
        later = self._breaks[np.searchsorted(self._breaks, row, "right") :]
        yield row, later[0] if len(later) else count
        yield row, count

    def is_sum(self, row: int, fewest: int = 2) -> bool:
        """A row of totals may give the mean of an x, such as a price."""
        for start, end in self._runs(row):
            sums, counts = (
                self._sums[end] - self._sums[start],
                self._counts[end] - self._counts[start],
            )
            agrees = _agree(self._figures[row], sums, counts + 1, _MOST_MISS_OF_A_LABELLED)
            is_mean = _agree(self._figures[row], sums / counts, 1, _MOST_MISS_OF_A_LABELLED)
            if counts[-1] >= fewest and agrees[-1] and (agrees | (is_mean & (counts > 2))).all():
                return True
        return False

    def is_statistic(self, row: int, label: str, *, is_last: bool) -> bool:
        """Those that need a pass over the rows are tried only at the end of the table."""
        words = set(re.findall(r"[a-z]+", label.lower()))
        for start, end in self._runs(row):
            counts, parts = self._counts[end] - self._counts[start], self._parts[start:end]
            if counts.min() < 2 or (end > row and start > 0):
                continue
            sums = self._sums[end] - self._sums[start]
            named = {"all overall annual year": sums, "count n": counts}
            named["average avg mean all overall annual year"] = sums / counts
            if is_last and len(parts) <= _LONGEST_SORTED:
                named |= {names: f(parts, axis=0) for names, f in _OF_THE_WHOLE.items()}
            found = [figures for names, figures in named.items() if words & set(names.split())]
            agrees = (_agree(self._figures[row], f, 1, _MOST_MISS_OF_A_LABELLED) for f in found)
            if any(map(np.all, agrees)):
                return True
        return False


def unlabelled_totals(figures: Floats) -> NDArray[np.intp]:
    """The rows that add up those above them more often, or more exactly, than chance would."""
    if figures.shape[1] == 1 and figures.min() < 0 < figures.max():
        return np.empty(0, np.intp)  # whose sums wander, and meet them by chance
    rows = _totals_to_the_end(figures) if _may_end_in_a_total(figures[:, -1]) else []
    return np.array(rows or _totals_from_the_start(figures), np.intp)


def _totals_to_the_end(figures: Floats) -> list[int]:
    """If the whole table falls into groups that each end in one."""
    count, width = figures.shape
    sums = np.vstack([np.zeros(width), np.nancumsum(figures, axis=0)])
    is_grand = _agree(figures[-1], sums[-2] / 2, count, _MOST_MISS_UNLABELLED).all()
    if count > 6 and is_grand and len(rows := _group_ends(figures[:-1], sums)) > 1:
        return [*rows, count - 1]
    rows, parts = _group_ends(figures, sums), count - 1
    if len(rows) > 1:
        return rows if _are_too_many_for_chance(rows, width) else []
    if not rows or parts < 3 or not _stands_out(figures):
        return []
    # Columns in proportion add up together, so they count as one coincidence.
    shares = np.nan_to_num(figures / figures[-1])
    return rows if parts > 3 or not np.allclose(shares, shares[:, :1]) else []


def _totals_from_the_start(figures: Floats) -> list[int]:
    """If the last group is unfinished."""
    rows, start = [], 0
    while len(group := figures[start : start + _LONGEST_GROUP]) > 3:
        sums = np.nancumsum(group, axis=0)[2:-1]
        is_total = (np.abs(sums - group[3:]) <= _ROUNDING * np.abs(group[3:])).all(axis=1)
        end = 3 + int(np.argmax(is_total))
        if not (is_total.any() and _stands_out(group[: end + 1])):
            break
        rows.append(start + end)
        start += end + 1
    return rows if len(rows) > 1 and len(figures) - start <= 2 * np.diff(rows).max() else []


def _are_too_many_for_chance(ends: list[int], width: int) -> bool:
    """A group of one row only repeats it, and counts for nothing."""
    sizes = np.diff(ends, prepend=-1) - 1
    groups = np.count_nonzero(sizes > 1)
    return bool(groups > 1 and (groups * width >= 4 or sizes.sum() >= 3 * len(ends)))


def _may_end_in_a_total(y: Floats) -> bool:
    """One quick pass, so that a long table of plain data costs no more."""
    misses = np.cumsum(y[-2::-1])
    is_grand = abs(misses[-1] / 2 - y[-1]) <= 2 * _MOST_MISS_UNLABELLED * abs(y[-1])
    np.abs(np.subtract(misses, y[-1], out=misses), out=misses)
    return bool(is_grand or misses.min() <= 2 * _MOST_MISS_UNLABELLED * abs(y[-1]))


def _stands_out(figures: Floats) -> bool:
    """Whether a last row that sums the rest is no coincidence.

    A series that doubles nearly does so at every step, and signed figures may by chance.
    """
    total, largest = np.abs(figures[-1]), np.fmax.reduce(np.abs(figures[:-1]))
    doubles = (np.abs(np.abs(figures[-2]) / total - 0.5) < 0.02).all()
    return bool(not doubles and (total > largest).any() and not np.isnan(total[-1]))


def _group_ends(figures: Floats, sums: Floats) -> list[int]:
    """The rows that each total the group above. Empty unless such groups cover every row."""
    ends, row = [], len(figures) - 1
    while row > 0:
        reach, start = 16, None
        while start is None and reach < 16 * row + 16 and figures[row, -1]:
            starts = np.arange(row - 1, max(row - 1 - reach, -1), -1)
            roundings = (row + 1 - starts).astype(float)[:, None]
            agrees = _agree(
                figures[row], sums[row] - sums[starts], roundings, _MOST_MISS_UNLABELLED
            )
            start, reach = next(iter(starts[agrees.all(axis=1)].tolist()), None), reach * 16
        if start is None or np.isnan(figures[row, -1]):
            return []
        ends.append(row)
        row = start - 1
    return ends[::-1] if row < 0 else []
