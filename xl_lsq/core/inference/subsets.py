"""The best subset of the x columns at each size."""

import math
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ..arithmetic.decimals import UNDEFINED, ZERO, Decimals, precise
from ..models.fit import require_rows
from ..models.linear import LINEAR
from ..solver.moments import deviance
from ..solver.sample import Sample

MOST_FOR_EVERY_SUBSET = 15
_EXPLAINED = Decimal("1e-28")  # of a column's sum of squares: what 15 digits leave in doubt
_PERFECT = Decimal("1e-45")


class Subset(NamedTuple):
    columns: tuple[int, ...]
    sse: Decimal
    rank: int


class Scores(NamedTuple):
    r2: Decimal
    adj_r2: Decimal
    aic: Decimal
    bic: Decimal


class Search:
    """Works on the exact sums, with each chosen variable eliminated from the rest."""

    @precise
    def __init__(self, sample: Sample) -> None:
        require_rows(sample, LINEAR, 3)
        self.sample, self._groups = sample, sample.columns()
        self.is_stepwise = len(self._groups) > MOST_FOR_EVERY_SUBSET
        design = LINEAR.design(sample)
        sums = design.cross_products(slices=8 if sample.n < 10_000 else 3).sums
        self._floors = (
            sums.diagonal()
            + np.array([0, *map(Decimal, design.terms.hidden_sizes), 0]) ** 2 * sums[0, 0]
        )[1:] * _EXPLAINED
        self._sums = _without_first(sums)
        self._squared_unit = design.response.unit**2

    def _taking(self, subset: Subset, column: int, sums: Decimals) -> tuple[Subset, Decimals]:
        """`sums` starts with the column's own variables."""
        rank = subset.rank
        for j in self._groups[column]:
            is_new = sums[0, 0] > self._floors[j]
            sums, rank = _without_first(sums) if is_new else sums[1:, 1:], rank + bool(is_new)
        sse = sums[-1, -1] if sums[-1, -1] > _PERFECT * self._sums[-1, -1] else ZERO
        return Subset((*subset.columns, column), sse * self._squared_unit, rank), sums

    def _every(self, subset: Subset, first: int, sums: Decimals) -> Iterator[Subset]:
        for column in range(first, len(self._groups)):
            larger, rest = self._taking(subset, column, sums)
            yield larger
            yield from self._every(larger, column + 1, rest)
            width = len(self._groups[column])
            sums = sums[width:, width:]

    def _forward(self, subset: Subset) -> Iterator[Subset]:
        sums, left = self._sums, list(range(len(self._groups)))
        while left:
            variables = [j for column in left for j in self._groups[column]]
            places = {c: [variables.index(j) for j in self._groups[c]] for c in left}
            trials = (
                self._taking(subset, c, sums[np.ix_([*p, -1], [*p, -1])])[0]
                for c, p in places.items()
            )
            best = min(trials, key=lambda trial: trial.sse).columns[-1]
            left.remove(best)
            order = [*places[best], *(place for column in left for place in places[column]), -1]
            subset, sums = self._taking(subset, best, sums[np.ix_(order, order)])
            yield subset

    @precise
    def best_subsets(self) -> list[Subset]:
        """Only those that leave a degree of freedom."""
        empty = Subset((), ZERO, 1)
        found = self._forward(empty) if self.is_stepwise else self._every(empty, 0, self._sums)
        best: dict[int, Subset] = {}
        for subset in found:
            size = len(subset.columns)
            if subset.rank < self.sample.n and (size not in best or subset.sse < best[size].sse):
                best[size] = subset
        return [best[size] for size in sorted(best)]

    @precise
    def scores(self, subset: Subset) -> Scores:
        n, share = self.sample.n, subset.sse / (self._sums[-1, -1] * self._squared_unit)
        misfit = Decimal(deviance(subset.sse, self.sample)) if subset.sse else UNDEFINED
        costs = (misfit + Decimal(cost) * (subset.rank + 1) for cost in (2, math.log(n)))
        return Scores(1 - share, 1 - share * (n - 1) / (n - subset.rank), *costs)


def _without_first(sums: Decimals) -> Decimals:
    rest: Decimals = sums[1:, 1:] - sums[1:, :1] * (sums[0, 1:] / sums[0, 0])
    return rest
