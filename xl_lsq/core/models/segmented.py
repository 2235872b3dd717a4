"""Broken lines: a + b·x + Σ c·max(x − k, 0), with the knots k fitted too."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import UNDEFINED, Floats, decimals
from ..errors import NUM, LsqError, counted, listed
from ..solver.sample import Sample
from .fit import Fit, never_varies, require_numbers, require_one_x, require_rows
from .linear import LINEAR
from .nonlinear import NonlinearModel
from .partly_determined import PartlyDetermined
from .search.knots import Points, best_knots
from .uncertainty import LeastSquaresInference

MAX_KNOTS, MAX_POINTS_FOR_SEVERAL_KNOTS = 3, 100_000


@cache
def _formula(knots: int) -> NonlinearModel:
    numbers = [""] if knots == 1 else range(1, knots + 1)
    return NonlinearModel.typed("a + b*x" + "".join(f" + c{j}*MAX(x - k{j}, 0)" for j in numbers))


def _gaps(
    x: Floats, starts: NDArray[np.intp], stops: NDArray[np.intp]
) -> tuple[tuple[float, float], ...]:
    """Between each x and the next, from the last x before a short stretch to the first after it."""
    edges = [-np.inf, *x.tolist(), np.inf]
    before, after = np.append(0, stops), np.append(starts[1:], len(x))
    return tuple(
        (edges[place], edges[place + 1])
        for stretch in np.flatnonzero(stops - starts < 2)
        for place in range(before[stretch], after[stretch] + 1)
    )


@dataclass(frozen=True)
class Segmented:
    knots: int = 1

    def __post_init__(self) -> None:
        if not 1 <= self.knots <= MAX_KNOTS:
            raise LsqError(NUM, f"A segmented line may have from 1 to {MAX_KNOTS} knots.")

    @property
    def name(self) -> str:
        return "segmented" if self.knots == 1 else f"segmented {self.knots}"

    def fit(self, sample: Sample) -> Fit:
        require_numbers(sample, self)
        require_one_x(sample, self)
        require_rows(sample, self, 2 * self.knots + 2)
        points = Points.of(sample)
        if len(points.x) == 1:
            raise never_varies(sample)
        if self.knots > 1 and len(points.x) > MAX_POINTS_FOR_SEVERAL_KNOTS:
            raise LsqError(
                NUM, f"Several knots take at most {MAX_POINTS_FOR_SEVERAL_KNOTS:,} different x."
            )
        knots = best_knots(points, self.knots)
        if len(knots) < self.knots:
            raise self._undetermined("a line with fewer knots fits it as well")
        hinges = np.maximum(sample.x - knots[:, None], 0)
        linear = LINEAR.curve(sample.with_x(np.vstack([sample.x, hinges]))).coefficients
        values = np.insert(linear.astype(float), np.arange(3, len(linear) + 1), knots)
        if not np.isfinite(values).all():
            raise self._undetermined("two of its lines cannot be told apart")
        coefficients = np.insert(linear, np.arange(3, len(linear) + 1), decimals(knots))
        curve = replace(_formula(self.knots).curve_with(values, sample), coefficients=coefficients)
        # With under two x inside a stretch, its knots can slide and leave the SSE as it is.
        starts = points.x.searchsorted([-np.inf, *knots], side="right")
        stops = points.x.searchsorted([*knots, np.inf])
        if not len(short := np.flatnonzero(stops - starts < 2)):
            return Fit(self.name, curve, LeastSquaresInference(curve))
        cause = (
            f"at the least SSE, the stretch beside {knots[max(short[0] - 1, 0)]:g} holds under two "
            "values of x. That is noise, an outlier or a jump. Use fewer knots, or type the line "
            "with MAX and a start for each knot"
        )
        if self.knots == 1:
            raise self._undetermined(cause)
        coefficients = coefficients.copy()
        for stretch in short:
            coefficients[2 * stretch : 2 * stretch + 4] = UNDEFINED
        gaps = _gaps(points.x, starts, stops)
        partly = PartlyDetermined.of(curve, curve.names, coefficients, gaps)
        unknown = listed([n for n, c in zip(curve.names, coefficients, strict=True) if c.is_nan()])
        note = (
            f"The data does not determine {unknown}, nor the line in that part of x, so the "
            f"equation is one of many: {cause}."
        )
        return Fit(self.name, partly, LeastSquaresInference(partly), notes=(note,))

    def _undetermined(self, reason: str) -> LsqError:
        knots = counted(self.knots, "knot")
        return LsqError(NUM, f"The data does not determine a line with {knots}: {reason}.")
