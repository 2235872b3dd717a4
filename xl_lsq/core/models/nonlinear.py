"""Nonlinear least squares, for a curve that the user types."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arithmetic.decimals import Floats, decimals
from ..errors import NUM, VALUE, LsqError, counted, quoted
from ..solver.moments import deviance, sum_of_squares
from ..solver.normal_equations import solve
from ..solver.regression import Regression
from ..solver.sample import Sample
from ..solver.scaling import scale_to_one
from . import expressions
from .curve import Anova, Curve, Total
from .equations import number_text, variable_names
from .expressions import Expression
from .fit import Fit, require_rows
from .levenberg_marquardt import Problem, minimise
from .linear import ORIGIN
from .uncertainty import LeastSquaresInference

MAX_PARAMETERS = 50


@dataclass(frozen=True)
class NonlinearModel:
    expression: Expression
    start: dict[str, float]  # by each parameter's name, as its author spelt it
    name: str = "curve"

    @classmethod
    def typed(cls, formula: str, start: list[tuple[str, float]]) -> "NonlinearModel":
        expression, keys = expressions.parse(formula), [name.lower() for name, _ in start]
        used = list(expressions.names_in(expression))
        if len(start) > MAX_PARAMETERS:
            raise LsqError(NUM, f"A curve may have at most {MAX_PARAMETERS} parameters.")
        for name in used:
            if name not in keys and not re.fullmatch(r"x\d*", name):
                raise LsqError(VALUE, f"Give {quoted(name)} a starting value, as in {name[:9]}=1.")
        for key in keys:
            if key == "x" or key not in used or keys.count(key) > 1:
                raise LsqError(
                    VALUE, f"{quoted(key)} must be a parameter of the curve, given once."
                )
        if not start:
            raise LsqError(VALUE, "The curve has no parameter to fit.")
        return cls(expression, dict(start))

    @property
    def _keys(self) -> list[str]:
        return [name.lower() for name in self.start]

    def _values(self, x: Floats, parameters: Floats) -> dict[str, Any]:
        variables = dict(zip(variable_names(len(x)), x, strict=True))
        return {"x1": x[0]} | variables | dict(zip(self._keys, parameters, strict=True))

    def at(self, parameters: Floats, x: Floats) -> Floats:
        values = expressions.value_of(self.expression, self._values(x, parameters))
        return np.broadcast_to(values, x.shape[1:])

    def with_jacobian(self, parameters: Floats, x: Floats) -> tuple[Floats, Floats]:
        """The curve at each x, and a row of derivatives for each parameter."""
        values, keys = self._values(x, parameters), self._keys
        curve, derivatives = expressions.with_derivatives(self.expression, values, frozenset(keys))
        rows = np.empty((len(keys), x.shape[1]))
        for row, key in zip(rows, keys, strict=True):
            row[:] = derivatives[key]
        # The chain rule can meet 0·∞ where the derivative is 0, as for (b·x)^c at x = 0.
        return curve, np.where(np.isnan(rows) & np.isfinite(curve), 0, rows)

    def _problem(self, sample: Sample) -> Problem:
        factors = sample.root_weights / np.max(sample.root_weights)
        factors = factors * scale_to_one(np.abs(sample.y * factors).max())

        def with_jacobian(parameters: Floats) -> tuple[Floats, Floats]:
            curve, rows = self.with_jacobian(parameters, sample.x)
            return (curve - sample.y) * factors, rows * factors

        # Parameters that enter linearly can be solved for, by variable projection.
        linear: frozenset[str] = frozenset()
        for key in self._keys:
            if expressions.is_linear_in(self.expression, linear | {key}):
                linear |= {key}
        return Problem(
            lambda parameters: (self.at(parameters, sample.x) - sample.y) * factors,
            with_jacobian,
            np.array([key in linear for key in self._keys]),
        )

    def fit(self, sample: Sample) -> Fit:
        curve = self.curve(sample)
        return Fit(self.name, curve, LeastSquaresInference(curve))

    def curve(self, sample: Sample) -> "NonlinearCurve":
        start = np.array(list(self.start.values()))
        require_rows(sample, self, len(start))
        known = self._values(sample.x, start)
        if unknown := set(expressions.names_in(self.expression)) - known.keys():
            columns = counted(len(sample.x), "x column")
            raise LsqError(
                VALUE, f"The curve uses {quoted(min(unknown))}, and the data has {columns}."
            )
        found = minimise(self._problem(sample), start)
        return NonlinearCurve(sample, tuple(self.start), decimals(found), self, found)


@dataclass(frozen=True)
class NonlinearCurve(Curve):
    model: NonlinearModel
    parameters: Floats

    def predict(self, x: Floats) -> Floats:
        return self.model.at(self.parameters, x)

    def equation(self, digits: int) -> str:
        values = zip(self.names, self.parameters, strict=True)
        texts = {name.lower(): number_text(value, digits) for name, value in values}
        return expressions.text_of(self.model.expression, texts)

    def jacobian(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.model.with_jacobian(self.parameters, x)[1]

    @cached_property
    def regression(self) -> Regression:
        linearised = replace(self.sample.with_x(self.jacobian(self.sample.x)), y=self.residuals)
        return Regression(solve(ORIGIN.design(linearised)), self.jacobian)

    @property
    def deviance(self) -> float:
        return deviance(self.sse, self.sample)

    @property
    def anova(self) -> Anova:
        """Only a curve that could have been flat gives up a degree of freedom to the mean."""
        if self._can_be_flat():
            return super().anova
        total = Total(sum_of_squares(self.sample.y, self.sample.weights), self.sample.n)
        return Anova("ANOVA about zero", total, self.sse, self.regression.rank)

    def _can_be_flat(self) -> bool:
        """Whether one parameter, with the rest at zero, makes it a constant: a in a·x^b."""
        with np.errstate(all="ignore"):
            curves = (self.model.at(alone, self.sample.x) for alone in np.eye(len(self.names)))
            return any(np.ptp(y) < 1e-12 * abs(y[0]) for y in curves)
