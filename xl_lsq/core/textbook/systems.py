"""The least-squares solution of Ax = b."""

from decimal import Decimal
from functools import cached_property

import numpy as np

from ..arithmetic.decimals import ONE, ZERO, Decimals, Floats, precise
from ..models.linear import ORIGIN
from ..solver import rank
from ..solver.normal_equations import solve
from ..solver.regression import Regression
from ..solver.sample import Sample


class System:
    """The sample's x is A, and its y is b."""

    def __init__(self, sample: Sample) -> None:
        self._design = ORIGIN.design(sample)
        self._solution = solve(self._design)
        self._kept = self._solution.kept[1:]
        self.rank = int(np.count_nonzero(self._kept))

    @property
    @precise
    def distance(self) -> Decimal:
        return self._solution.sse.sqrt()

    def projection(self) -> Floats:
        with np.errstate(all="ignore"):
            return self._design.predict(self._solution.working, self._design.sample.x)

    def residuals(self) -> Floats:
        return Regression(self._solution).residuals()

    @cached_property
    @precise
    def _reduced_rows(self) -> Decimals:
        """The reduced row echelon form of [AᵀA, Aᵀb]."""
        size = len(self._kept)
        elimination, units = self._solution.elimination, self._units[:-1]
        lengths = elimination.lengths[1:]
        rows = np.full((size, size + 1), ZERO)
        for j in range(size):
            if self._kept[j]:
                rows[j, j], rows[j, -1] = Decimal(1), self._solution.coefficients[j + 1]
            else:
                # A dependent column, as a combination of the columns before it.
                weights = np.array(elimination.auxiliary_coefficients[j + 1][1:], object)
                is_zero = rank.is_rounding(abs(weights) * lengths[:j], lengths[j])
                rows[:j, j] = np.where(is_zero, rows[:j, j], weights * units[j] / units[:j])
        return np.vstack([rows[self._kept], rows[~self._kept]])

    @cached_property
    def _units(self) -> Decimals:
        return np.array([axis.unit for axis in (*self._design.terms.axes, self._design.response)])  # type: ignore[union-attr]

    @precise
    def steps(self) -> Decimals:
        """[AᵀA, Aᵀb], and under it its reduced form."""
        sums = self._design.cross_products(slices=3).sums[1:-1, 1:]
        return np.vstack([sums * self._units[:-1, None] * self._units, self._reduced_rows])

    @precise
    def shortest(self) -> Decimals:
        """The minimum-norm solution: any one solution, projected on A's row space."""
        rows = self._reduced_rows[: self.rank]
        x = np.full(len(self._kept), ZERO)
        x[self._kept] = rows[:, -1]
        size = max(abs(value) for value in x.tolist())
        kept, free = np.flatnonzero(self._kept), np.flatnonzero(~self._kept)
        if 2 * self.rank < len(x):
            x[[*free, *kept]] = _projection(x[[*free, *kept]], rows[:, free])
        else:  # The null space is the smaller, and so the quicker.
            x[[*kept, *free]] -= _projection(x[[*kept, *free]], -rows[:, free].T)
        x[abs(x) < size * Decimal("1e-65")] = ZERO
        return x


def _projection(x: Decimals, matrix: Decimals) -> Decimals:
    """On the rows of [matrix, I], by the modified Gram–Schmidt process.

    Each direction is zero past its own column of I, and is kept only up to there.
    """
    rest = x.copy()
    directions: list[tuple[Decimals, Decimal]] = []

    def remove(vector: Decimals, direction: Decimals, square: Decimal) -> None:
        part = vector[: len(direction)]
        part -= direction * (direction @ part / square)

    for row in matrix:
        direction = np.array([*row, *[ZERO] * len(directions), ONE])
        for earlier in directions:
            remove(direction, *earlier)
        directions.append((direction, direction @ direction))
        remove(rest, *directions[-1])
    return np.asarray(x - rest)
