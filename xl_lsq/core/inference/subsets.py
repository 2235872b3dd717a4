"""Best-subset and forward stepwise selection of the x columns."""

import decimal
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ..arithmetic.decimals import UNDEFINED, ZERO, Decimals, Floats, precise, rough_roots
from ..errors import NUM, LsqError
from ..models.fit import require_rows
from ..models.linear import LINEAR
from ..solver import rank
from ..solver.moments import deviance
from ..solver.sample import Sample
from .subset_screen import contenders

MOST_FOR_EVERY_SUBSET = 15
MAX_ROWS_TIMES_SQUARED_TERMS = 2_000_000_000
# In multiplications of decimals. Every subset of 15 columns of numbers takes less than the most.
_MOST_WORK, _STEP_WORK = 8_000_000, 200
_FEW_TERMS = 50
_TIES = decimal.Context(prec=40, Emin=decimal.MIN_EMIN)  # SSEs that agree this far are equal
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
        first, rest = self.sums[1:, 0], self.sums[1:, 1:]
        if len(rest) <= _FEW_TERMS:
            sums = rest - first[:, None] * multiples
        else:  # Each symmetric pair is worked out once.
            (i, j), sums = np.tril_indices(len(rest)), np.empty_like(rest)
            sums[i, j] = sums[j, i] = rest[i, j] - first[i] * multiples[j]
        return _Tableau(sums, self._auxiliary, (*self._waiting, (multiples, length)))


@dataclass(slots=True)
class _Tree:
    """The subsets to work out, arranged so that they share the steps that they start with."""

    columns: int = 0  # a mask of those that are taken further on
    is_wanted: bool = False
    branches: dict[int, "_Tree"] = field(default_factory=dict)

    @classmethod
    def of(cls, masks: list[int], order: list[int]) -> "_Tree":
        root = cls()
        for mask in masks:
            node = root
            for column in order:
                if mask >> column & 1:
                    node.columns |= mask
                    mask ^= 1 << column
                    node = node.branches.get(column) or node.branches.setdefault(column, cls())
            node.is_wanted = True
        return root


class Search:
    """Works on the exact sums of products, so that no subset needs a pass over the data."""

    @precise
    def __init__(self, sample: Sample) -> None:
        require_rows(sample, LINEAR, 3)
        self.sample, self._groups = sample, sample.columns()
        if (work := sample.n * len(sample.x) ** 2) > MAX_ROWS_TIMES_SQUARED_TERMS:
            raise LsqError(
                NUM,
                f"{sample.n:,} rows times {len(sample.x)} terms squared is {work:,}, and the limit "
                f"for choosing columns is {MAX_ROWS_TIMES_SQUARED_TERMS:,}.",
            )
        design = LINEAR.design(sample)
        sums, accuracy = design.cross_products(slices=3)
        if accuracy and sample.n < 10_000:
            sums = design.cross_products(slices=8 if len(sample.x) <= _FEW_TERMS else 4).sums
        lengths = np.array(design.unshifted_lengths([*rough_roots(sums.diagonal())])[1:])
        self._squares, self._lengths = (lengths**2).tolist(), lengths.astype(float).tolist()
        centred = sums[1:, 1:] - sums[1:, :1] * (sums[0, 1:] / sums[0, 0])
        self._start = _Tableau(centred, np.empty((0, len(centred))))
        self._spreads = centred.diagonal().tolist()
        self._squared_unit = design.response.unit**2
        self._tree = None
        if len(self._groups) <= MOST_FOR_EVERY_SUBSET:
            masks, order = contenders(sample, centred, lengths**2), list(range(len(self._groups)))
            # A fit's own order drops the same dependent terms, but commonest first is quicker.
            if len(sample.x) > _FEW_TERMS:
                order.sort(key=lambda column: -sum(mask >> column & 1 for mask in masks))
            tree = _Tree.of(masks, order)
            self._tree = tree if self._work(tree) <= _MOST_WORK else None

    @property
    def is_stepwise(self) -> bool:
        return self._tree is None

    def _work(self, tree: _Tree) -> int:
        work = 0
        for column, branch in tree.branches.items():
            own, later = len(self._groups[column]), len(self._variables(branch.columns))
            work += own * (_STEP_WORK + (later + own // 2 + 1) ** 2) + self._work(branch)
        return work

    def _variables(self, columns: int) -> list[int]:
        return [j for c in range(columns.bit_length()) if columns >> c & 1 for j in self._groups[c]]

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

    def _walk(
        self, subset: Subset, tree: _Tree, tableau: _Tableau, variables: list[int]
    ) -> Iterator[Subset]:
        """`variables` are those that the tableau has."""
        for column, branch in tree.branches.items():
            later = self._variables(branch.columns)
            places = [*map(variables.index, self._groups[column] + later), -1]
            larger, rest = self._taking(subset, column, tableau.keeping(places))
            if branch.is_wanted:
                yield larger
            if later:
                yield from self._walk(larger, branch, rest, later)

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
        if self._tree is None:
            found = self._forward(empty)
        else:
            found = self._walk(empty, self._tree, self._start, list(range(len(self.sample.x))))
        legal = (subset for subset in found if subset.rank < self.sample.n)
        best: dict[int, Subset] = {}
        for subset in sorted(legal, key=lambda s: (_TIES.plus(s.sse), sorted(s.columns))):
            best.setdefault(len(subset.columns), subset)
        return [best[size] for size in sorted(best)]

    @precise
    def scores(self, subset: Subset) -> Scores:
        n, share = self.sample.n, subset.sse / (self._spreads[-1] * self._squared_unit)
        fit_cost = Decimal(deviance(subset.sse, self.sample)) if subset.sse else UNDEFINED
        costs = (fit_cost + Decimal(cost) * (subset.rank + 1) for cost in (2, math.log(n)))
        return Scores(1 - share, 1 - share * (n - 1) / (n - subset.rank), *costs)
