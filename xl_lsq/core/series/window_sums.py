"""Sums over every window of rows. They never subtract a row, so an outlier leaves no trace.

The rows are cut into blocks as long as the window, so each window is the end of one block and
the start of the next. The sums run out from that join in both directions, and are taken about
the row at the join, which all those windows hold.
"""

import itertools
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..arithmetic.double_double_array import DoubleDoubleArray
from ..solver.array_elimination import Sums

_RUN_LENGTHS, _LONGEST_SINGLE_RUN, _MOST_RUNS_BY_MATRIX = range(32, 19, -1), 48, 32


def _pairs(count: int) -> list[tuple[int, int]]:
    return list(itertools.combinations_with_replacement(range(count), 2))


def double_double_sums(earlier: Floats | None, current: Floats) -> Sums:
    """`current[i]` is variable i's blocks, and `earlier[i]` the block before each."""
    joins = current[:, :, :1]

    def running_sums(values: Floats) -> Sums:
        deviations = [*map(DoubleDoubleArray, values, -joins)]
        sums: Sums = {(i,): part.cumsum(1) for i, part in enumerate(deviations)}
        for i, j in _pairs(len(joins)):
            sums[i, j] = (deviations[i] * deviations[j]).cumsum(1)
        return sums

    sums = running_sums(current)
    if earlier is not None:
        # Backwards from the join, after a first place that holds nothing.
        backwards = np.concatenate([joins, earlier[:, :, :0:-1]], axis=2)
        for key, part in running_sums(backwards).items():
            sums[key] = sums[key] + part[:, ::-1]
    return sums


class Runs(NamedTuple):
    """Blocks cut into short runs, which stand side by side as the columns of a matrix.

    Adding each of its rows to the next sums them all, ten times as quickly as cumsum does.
    """

    height: int  # of a block
    per_block: int
    length: int  # the last run of a block may reach past its end

    @classmethod
    def of(cls, height: int) -> Self:
        if height <= _LONGEST_SINGLE_RUN:
            return cls(height, 1, height)
        length = min(_RUN_LENGTHS, key=lambda length: -height % length)
        return cls(height, -(-height // length), length)

    @property
    def padding(self) -> int:
        return self.per_block * self.length - self.height

    def cut(self, blocks: Floats) -> Floats:
        """The copy also brings them into the cache, before they are read out of order."""
        padded = np.empty((len(blocks), self.height + self.padding))
        padded[:, : self.height], padded[:, self.height :] = blocks, blocks[:, :1]
        return padded.reshape(-1, self.length).T

    def join(self, matrix: NDArray[Any], blocks: NDArray[Any]) -> None:
        """The reverse."""
        runs = matrix.T.reshape(len(blocks), self.per_block, self.length)
        whole, rest = divmod(self.height, self.length)
        blocks[:, : self.height - rest].reshape(-1, whole, self.length)[:] = runs[:, :whole]
        if rest:
            blocks[:, -rest:] = runs[:, whole, :rest]

    def sums(self, variables: list[Floats], joins: Floats) -> Sums:
        """In plain doubles, from each variable as it was cut, and the join of each run.

        A variable may start a block early. If it does not, each window starts at its join.
        """
        count, width, pairs = len(variables), joins.shape[-1], _pairs(len(variables))
        has_earlier = variables[0].shape[1] > width
        parts = np.empty((1 + has_earlier, count + len(pairs), self.length, width))
        for i, values in enumerate(variables):
            np.subtract(values[:, -width:], joins[i], parts[0, i])
            if has_earlier:
                np.subtract(values[::-1, :width], joins[i], parts[1, i])
                parts[1, i, : self.padding, self.per_block - 1 :: self.per_block] = 0
        for side in parts:
            for product, (i, j) in zip(side[count:], pairs, strict=True):
                np.multiply(side[i], side[j], product)
        for above, row in itertools.pairwise(parts.reshape(-1, *parts.shape[2:]).swapaxes(0, 1)):
            row += above
        sums = parts[0]
        if has_earlier:
            sums[:, :-1] += parts[1, :, -2::-1]
        if self.per_block > 1:
            totals = parts[:, :, -1].reshape(len(parts), -1, self.per_block)
            sums += _of_other_runs(*totals).reshape(len(sums), 1, -1)
        return dict(zip([*zip(range(count)), *pairs], sums, strict=True))


def _of_other_runs(after: Floats, before: Floats | None = None) -> Floats:
    """For each run: the sum of `after` over the earlier runs, and of `before` over the later."""
    if before is not None and (count := after.shape[-1]) <= _MOST_RUNS_BY_MATRIX:
        beyond = np.tri(count, k=-1)
        return np.asarray(after @ beyond.T + before @ beyond)
    carried = np.zeros_like(after)
    after[..., :-1].cumsum(-1, out=carried[..., 1:])
    if before is not None:
        carried[..., :-1] += before[..., :0:-1].cumsum(-1)[..., ::-1]
    return carried
