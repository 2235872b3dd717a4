"""A curve of least SSE whose fitted values the data determines, though not all its parameters."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arithmetic.decimals import UNDEFINED, Decimals, Floats, decimals
from ..solver.regression import Regression
from .nonlinear import NonlinearCurve


@dataclass(frozen=True)
class PartlyDetermined(NonlinearCurve):
    """Its `coefficients` are NaN where curves that fit as well have others."""

    gaps: tuple[tuple[float, float], ...]  # the open intervals of x in which those curves differ

    @classmethod
    def of(
        cls,
        curve: NonlinearCurve,
        names: tuple[str, ...],
        coefficients: Decimals,
        gaps: tuple[tuple[float, float], ...],
    ) -> "PartlyDetermined":
        return cls(curve.sample, names, coefficients, curve.model, curve.parameters, gaps)

    @property
    def is_partly_determined(self) -> bool:
        return True

    @property
    def is_one_of_many(self) -> bool:
        return any(np.isfinite(gap).all() for gap in self.gaps)

    def predict(self, x: Floats) -> Floats:
        y = super().predict(x)
        for first, last in self.gaps:
            y[(x[0] > first) & (x[0] < last)] = np.nan
        return y

    @cached_property
    def regression(self) -> Regression:
        # The first column is for the regression's unused constant.
        derivatives = decimals(np.eye(len(self.names), 1 + len(self.parameters), 1))
        derivatives[[coefficient.is_nan() for coefficient in self.coefficients]] = UNDEFINED
        return replace(self.linearised(), derivatives=derivatives)
