"""Broken lines: a + b·x + Σ c·max(x − k, 0), with the knots k fitted too."""

from dataclasses import dataclass, replace

import numpy as np

from ..arithmetic.decimals import Floats, decimals
from ..errors import NUM, LsqError, counted
from ..solver.sample import Sample
from .fit import Fit, never_varies, require_numbers, require_one_x, require_rows
from .linear import LINEAR
from .nonlinear import NonlinearModel
from .search.knots import Points, best_knots
from .uncertainty import LeastSquaresInference

MAX_KNOTS, MAX_POINTS_FOR_SEVERAL_KNOTS = 3, 100_000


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
        self._require_determined(points, knots)
        hinges = np.maximum(sample.x - knots[:, None], 0)
        linear = LINEAR.curve(sample.with_x(np.vstack([sample.x, hinges]))).coefficients
        values = np.insert(linear.astype(float), np.arange(3, len(linear) + 1), knots)
        if not np.isfinite(values).all():
            raise self._undetermined("two of its lines cannot be told apart")
        coefficients = np.insert(linear, np.arange(3, len(linear) + 1), decimals(knots))
        curve = replace(self._formula().curve_with(values, sample), coefficients=coefficients)
        return Fit(self.name, curve, LeastSquaresInference(curve))

    def _formula(self) -> NonlinearModel:
        numbers = [""] if self.knots == 1 else range(1, self.knots + 1)
        return NonlinearModel.typed(
            "a + b*x" + "".join(f" + c{j}*MAX(x - k{j}, 0)" for j in numbers)
        )

    def _require_determined(self, points: Points, knots: Floats) -> None:
        """With under two x inside a stretch, a knot can slide and leave the SSE as it is."""
        if len(knots) < self.knots:
            raise self._undetermined("a line with fewer knots fits it as well")
        starts = np.searchsorted(points.x, [-np.inf, *knots], side="right")
        counts = np.searchsorted(points.x, [*knots, np.inf]) - starts
        if counts.min() < 2:
            near = knots[min(int(counts.argmin()), len(knots) - 1)]
            raise self._undetermined(
                f"at the least SSE, the stretch beside {near:g} holds under two values of x. "
                "That is noise, an outlier or a jump. Use fewer knots, or type the line with MAX "
                "and a start for each knot"
            )

    def _undetermined(self, reason: str) -> LsqError:
        knots = counted(self.knots, "knot")
        return LsqError(NUM, f"The data does not determine a line with {knots}: {reason}.")
