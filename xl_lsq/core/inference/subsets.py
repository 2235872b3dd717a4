"""Best-subset and forward stepwise selection of the x columns."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ..arithmetic.decimals import UNDEFINED, ZERO, Decimals, Floats, precise, rough_roots
from ..models.fit import require_rows
from ..models.linear import LINEAR
from ..solver import rank
from ..solver.moments import deviance
from ..solver.sample import Sample

MOST_FOR_EVERY_SUBSET = 15
_PERFECT = Decimal("1e-45")  # an SSE below this share of the total is zero, but for rounding


class Subset(NamedTuple):
    columns: tuple[int, ...]
    sse: Decimal
    rank: int


class Scores(NamedTuple):
    r2: Decimal
    adj_r2: Decimal
    aic: Decimal
    bic: Decimal


@dataclass(slots=True)
class _Tableau:
    """The centred sums of products, with the chosen variables eliminated from the rest.

    It has a column for each variable that is still to be decided, and a last one for y.
    """

    sums: Decimals
    # Few rank decisions need the auxiliary regressions, so the steps wait until one does.
    _auxiliary: Floats
    _waiting: tuple[tuple[Decimals, float], ...] = ()

    def auxiliary(self) -> Floats:
        """Each column's coefficients on the chosen variables (the rows), times their norms."""
        for multiples, length in self._waiting:
            rough, earlier = multiples.astype(float), self._auxiliary[:, -1 - len(multiples) :]
            self._auxiliary = np.vstack([earlier[:, 1:] - earlier[:, :1] * rough, rough * length])
        self._waiting = ()
        return self._auxiliary[:, -len(self.sums) :]

    def keeping(self, places: list[int]) -> "_Tableau":
        kept = np.array(places)
        return _Tableau(self.sums[kept[:, None], kept], self.auxiliary().take(kept, axis=1))

    def skipping(self, count: int) -> "_Tableau":
        return _Tableau(self.sums[count:, count:], self._auxiliary, self._waiting)

    def eliminating_first(self, length: float) -> "_Tableau":
        multiples = self.sums[0, 1:] / self.sums[0, 0]
        sums = self.sums[1:, 1:] - self.sums[1:, :1] * multiples
        return _Tableau(sums, self._auxiliary, (*self._waiting, (multiples, length)))


class Search:
    """Works on the exact sums of products, so that no subset needs a pass over the data."""

    @precise
    def __init__(self, sample: Sample) -> None:
        require_rows(sample, LINEAR, 3)
        self.sample, self._groups = sample, sample.columns()
        self.is_stepwise = len(self._groups) > MOST_FOR_EVERY_SUBSET
        design = LINEAR.design(sample)
        sums = design.cross_products(slices=8 if sample.n < 10_000 else 3).sums
        lengths = np.array(design.unshifted_lengths([*rough_roots(sums.diagonal())])[1:])
        self._squares, self._lengths = (lengths**2).tolist(), lengths.astype(float).tolist()
        centred = sums[1:, 1:] - sums[1:, :1] * (sums[0, 1:] / sums[0, 0])
        self._start = _Tableau(centred, np.empty((0, len(centred))))
        self._spreads = centred.diagonal().tolist()
        self._squared_unit = design.response.unit**2

    def _is_independent(self, j: int, tableau: _Tableau) -> bool:
        """Of variable j, which is the tableau's first."""
        sizes = tableau.sums[0, 0], self._spreads[j], self._squares[j]
        return bool(
            rank.is_plainly_independent(*sizes)
            or rank.is_independent(
                *sizes, Decimal(self._lengths[j] + np.abs(tableau.auxiliary()[:, 0]).sum())
            )
        )

    def _taking(self, subset: Subset, column: int, tableau: _Tableau) -> tuple[Subset, _Tableau]:
        """The tableau starts with the column's own variables."""
        terms = subset.rank
        for j in self._groups[column]:
            if self._is_independent(j, tableau):
                tableau, terms = tableau.eliminating_first(self._lengths[j]), terms + 1
            else:
                tableau = tableau.skipping(1)
        sse = tableau.sums[-1, -1]
        sse = sse * self._squared_unit if sse > _PERFECT * self._spreads[-1] else ZERO
        return Subset((*subset.columns, column), sse, terms), tableau

    def _every(self, subset: Subset, first: int, tableau: _Tableau) -> Iterator[Subset]:
        last = len(self._groups) - 1
        for column in range(first, last + 1):
            larger, rest = self._taking(subset, column, tableau)
            yield larger
            if column < last:
                yield from self._every(larger, column + 1, rest)
                tableau = tableau.skipping(len(self._groups[column]))

    def _forward(self, subset: Subset) -> Iterator[Subset]:
        tableau, left = self._start, list(range(len(self._groups)))
        while left:
            counter = itertools.count()
            places = {c: [next(counter) for _ in self._groups[c]] for c in left}
            trials = (self._taking(subset, c, tableau.keeping([*p, -1])) for c, p in places.items())
            best = min((trial for trial, _ in trials), key=lambda trial: trial.sse).columns[-1]
            left.remove(best)
            order = [*places[best], *(place for column in left for place in places[column]), -1]
            subset, tableau = self._taking(subset, best, tableau.keeping(order))
            yield subset

    @precise
    def best_subsets(self) -> list[Subset]:
        """Only those that leave a degree of freedom."""
        empty = Subset((), ZERO, 1)
        found = self._forward(empty) if self.is_stepwise else self._every(empty, 0, self._start)
        best: dict[int, Subset] = {}
        for subset in found:
            size = len(subset.columns)
            if subset.rank < self.sample.n and (size not in best or subset.sse < best[size].sse):
                best[size] = subset
        return [best[size] for size in sorted(best)]

    @precise
    def scores(self, subset: Subset) -> Scores:
        n, share = self.sample.n, subset.sse / (self._spreads[-1] * self._squared_unit)
        fit_cost = Decimal(deviance(subset.sse, self.sample)) if subset.sse else UNDEFINED
        costs = (fit_cost + Decimal(cost) * (subset.rank + 1) for cost in (2, math.log(n)))
        return Scores(1 - share, 1 - share * (n - 1) / (n - subset.rank), *costs)
