"""Least squares with no negative slope, and with slopes that also add up to one.

Lawson and Hanson's method, in doubles, only chooses which slopes are above zero. Those are then
fitted by the exact solver, and their standard errors are those of that smaller fit. The sums of
products of ordinary least squares serve both steps.
"""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import (
    UNDEFINED,
    ZERO,
    Decimals,
    Floats,
    decimals,
    dot,
    precise,
    rough_root,
)
from ..errors import NUM, LsqError
from ..solver import derived_sums, rank
from ..solver.normal_equations import Solution, solve
from ..solver.regression import Regression
from ..solver.sample import Sample
from .fit import Fit, require_numbers, require_size
from .linear import LINEAR, LinearModel
from .linear_curves import LinearCurve
from .uncertainty import LeastSquaresInference

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class _ConstrainedCurve(LinearCurve):
    of_free_slopes: Regression

    @property
    def regression(self) -> Regression:
        return self.of_free_slopes


def _triangle(solution: Solution) -> tuple[Floats, Floats]:
    """R, of the QR factors of the centred x and y at unit length, and their standard deviations."""
    design, elimination = solution.design, solution.elimination
    sums = design.cross_products(1).sums.tolist()
    triangle = np.zeros((len(sums), len(sums)))
    for j, shares in enumerate(elimination.auxiliary_coefficients):
        if j and elimination.is_kept[j]:
            length = rough_root(elimination.pivots[j] * sums[0][0])
            triangle[j, j:] = [(row[j] - dot(shares, row)) / length for row in sums[j:]]
    triangle[-1, -1] = rough_root(elimination.swept[-1][-1] / sums[0][0]) if solution.sse else 0
    triangle = triangle[1:, 1:]
    lengths = np.hypot.reduce(triangle)
    triangle /= np.where(lengths > 0, lengths, 1)
    return triangle, lengths / [axis.scale for axis in derived_sums.axes_of(design)]


def _differences(others: list[int], last: int, x: Floats) -> Floats:
    """A mix's variables, since its last slope is one less the others. The rest are zeros."""
    differences = np.zeros(x.shape)
    for j in others:
        np.subtract(x[j], x[last], differences[j])
    return differences


def _nonnegative_solution(columns: Floats, target: Floats) -> tuple[Floats, float]:
    from scipy import optimize

    try:
        solution, distance = optimize.nnls(columns, target, maxiter=30 * columns.shape[1])
    except RuntimeError:
        raise LsqError(NUM, "The search for slopes of at least 0 did not converge.") from None
    return solution, distance


@dataclass(frozen=True)
class Constrained:
    name: str
    adds_to_one: bool = False

    @precise
    @np.errstate(all="ignore")
    def fit(self, sample: Sample) -> Fit:
        require_numbers(sample, self)
        require_size(sample, self)
        start = LinearModel(self.name, lends_its_sums=True).curve(sample)
        triangle, lengths = _triangle(start.regression.solution)
        is_kept = start.regression.solution.kept[1:]
        is_positive, distance = self._positive(triangle, lengths, np.ones_like(is_kept))
        # A column that the others explain is dropped as usual, unless the constraints need it.
        if is_kept.any() and not is_kept.all():
            of_kept, distance_of_kept = self._positive(triangle, lengths, is_kept)
            is_positive = of_kept if distance_of_kept <= distance + 1e-12 else is_positive
        while True:
            coefficients, regression = self._fit_of(start, is_positive, lengths)
            parts = np.fmax(coefficients[1:].astype(float), 0)
            is_zero = is_positive & rank.is_rounding(parts * lengths[:-1], lengths[-1])
            if self.adds_to_one:
                is_zero &= rank.is_rounding(parts, 1)
            if not is_zero.any():
                break
            is_positive = is_positive & ~is_zero
        coefficients[1:][~is_positive] = ZERO
        if is_kept[is_positive].all():
            coefficients[1:][~is_kept] = UNDEFINED
        plane = start.with_coefficients(coefficients)
        curve = _ConstrainedCurve(
            sample,
            plane.names,
            coefficients,
            start.regression,
            plane.working,
            plane.write,
            regression,
        )
        return Fit(self.name, curve, LeastSquaresInference(curve))

    def _positive(self, triangle: Floats, lengths: Floats, allowed: Mask) -> tuple[Mask, float]:
        """Which slopes are above zero, and a distance that rises with the SSE."""
        columns, target = triangle[:, :-1][:, allowed], triangle[:, -1]
        if self.adds_to_one:
            # The mix is the point nearest the origin in the convex hull of the columns x − y.
            # That is a nonnegative fit with one more row, whose answer is a multiple of the mix.
            sizes = lengths / (lengths.max() or 1)
            columns = columns * sizes[:-1][allowed] - target[:, None] * sizes[-1]
            norms = np.maximum(np.linalg.norm(columns, axis=0), 1e-16 * (sizes[-1] or 1e-100))
            last_row = norms.min() / norms
            columns, target = np.vstack([columns / norms, last_row]), np.append(0 * target, 1)
        slopes, distance = _nonnegative_solution(columns, target)
        if self.adds_to_one:
            distance = np.linalg.norm(columns[:-1] @ slopes) / (last_row @ slopes) * norms.min()
        is_positive = allowed.copy()
        is_positive[allowed] = slopes > 0
        return is_positive, float(distance)

    def _fit_of(
        self, start: LinearCurve, is_positive: Mask, lengths: Floats
    ) -> tuple[Decimals, Regression]:
        sample, whole = start.sample, start.regression.solution
        if not self.adds_to_one:
            if (is_positive == whole.kept[1:]).all():
                return start.coefficients.copy(), start.regression
            solution = solve(whole.design, partial(derived_sums.masked, whole.design, is_positive))
            return solution.coefficients.copy(), Regression(solution)
        # Subtracting the x that varies least from the others rounds them least.
        free = np.flatnonzero(is_positive).tolist()
        free.remove(last := min(reversed(free), key=lengths.__getitem__))
        variables = partial(_differences, free, last)
        mix = LINEAR.design(replace(sample, x=variables(sample.x), y=sample.y - sample.x[last]))
        solution = solve(mix, partial(derived_sums.of_differences, whole.design, mix, free, last))
        coefficients = solution.coefficients.copy()
        others = np.flatnonzero(solution.kept[1:]) + 1
        coefficients[last + 1] = Decimal(1) - coefficients[others].sum()
        derivatives = np.diag(np.where(solution.kept, 1.0, np.nan))
        if len(others):
            derivatives[last + 1, [last + 1, *others]] = [0, *[-1] * len(others)]
        return coefficients, Regression(solution, variables, decimals(derivatives))


NONNEGATIVE, MIX = Constrained("nonnegative"), Constrained("mix", adds_to_one=True)
