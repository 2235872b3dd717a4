"""Sums over every window of rows. They never subtract a row, so an outlier leaves no trace.

The rows are cut into blocks as long as the window, so each window is the end of one block and
the start of the next. The sums run out from that join in both directions, and are taken about
the row at the join, which all those windows hold.
"""

import functools
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..arithmetic.decimals import Floats
from ..arithmetic.double_double_array import DoubleDoubleArray
from ..solver.array_elimination import Sums

_RUN, _LONGEST_SINGLE_RUN = 16, 48


def _parts(deviations: list[Any]) -> Iterator[tuple[tuple[int, ...], Any]]:
    """Products first, so that a caller may overwrite each part that it is given."""
    for i, j in itertools.combinations_with_replacement(range(len(deviations)), 2):
        yield (i, j), deviations[i] * deviations[j]
    for i, values in enumerate(deviations):
        yield (i,), values


def double_double_sums(earlier: Floats | None, current: Floats) -> Sums:
    """`current[i]` is variable i's blocks, and `earlier[i]` the block before each."""
    joins = current[:, :, :1]
    sums = {key: part.cumsum(1) for key, part in _parts([*map(DoubleDoubleArray, current, -joins)])}
    if earlier is not None:
        # Backwards from the join, after a first place that holds nothing.
        backwards = np.concatenate([joins, earlier[:, :, :0:-1]], axis=2)
        for key, part in _parts([*map(DoubleDoubleArray, backwards, -joins)]):
            sums[key] = sums[key] + part.cumsum(1)[:, ::-1]
    return sums


@functools.cache
def _triangles(run: int) -> Floats:
    """Two matrices, which take a run of values to its prefix sums and to its suffix sums."""
    return np.array([np.tri(run).T, np.tri(run, k=-1)])


def _of_other_runs(after: Floats, before: Floats) -> Floats:
    """For each run: the sum of `after` over the earlier runs, and of `before` over the later."""
    if after.shape[1] <= _LONGEST_SINGLE_RUN:
        beyond = _triangles(after.shape[1])[1]
        return np.asarray(after @ beyond.T + before @ beyond)
    carried = np.zeros_like(after)
    carried[:, 1:] = after[:, :-1].cumsum(1)
    carried[:, :-1] += before[:, :0:-1].cumsum(1)[:, ::-1]
    return carried


def plain_sums(earlier: Floats | None, current: Floats) -> Sums:
    """In plain doubles. A product with a triangle of ones is three times as quick as cumsum."""
    count, blocks, height = current.shape
    run = height if height <= _LONGEST_SINGLE_RUN else _RUN
    deviations = np.zeros((count, 2, blocks, -(-height // run) * run))
    for side, values in enumerate([current] if earlier is None else [current, earlier]):
        np.subtract(values, current[:, :, :1], deviations[:, side, :, :height])
    sums, triangles = {}, _triangles(run)
    for key, part in _parts(list(deviations)):
        runs = part.reshape(2, -1, run)
        if height > run:
            # What the other runs add goes into a run's first place, and so into all its sums.
            after, before = (runs @ triangles[0, :, -1]).reshape(2, blocks, -1)
            runs[0, :, 0] += _of_other_runs(after, before).ravel()
        total = runs[0] @ triangles[0]
        total += runs[1] @ triangles[1]
        sums[key] = np.ascontiguousarray(total.reshape(blocks, -1)[:, :height])
    return sums
