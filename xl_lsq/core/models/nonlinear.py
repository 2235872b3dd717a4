"""Nonlinear least squares, for a curve that the user types."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

import numpy as np

from ..arithmetic.decimals import Floats, decimals
from ..errors import NUM, VALUE, LsqError, counted, quoted
from ..solver.moments import deviance, sum_of_squares
from ..solver.normal_equations import solve
from ..solver.regression import Regression
from ..solver.sample import Sample
from . import expressions
from .curve import Anova, Curve, Total
from .equations import number_text, shifted_name
from .fit import Fit, require_rows
from .formula import Formula, named_variables
from .linear import ORIGIN
from .parameters import Parameter, read_parameters
from .search.grid import Grid
from .search.minimise import Undetermined, minimise
from .search.plainest import right_way_up
from .search.problem import Domain, Problem
from .uncertainty import LeastSquaresInference

MAX_SIZE = 20_000_000  # rows × (parameters + operations)


@dataclass(frozen=True)
class NonlinearModel:
    formula: Formula
    parameters: tuple[Parameter, ...]
    name: str = "curve"
    patience: int | None = None  # of the global search, where the formula's needs are known
    grid: Grid | None = None
    x_floor: float = -np.inf

    @classmethod
    def typed(cls, text: str, starts: Iterable[tuple[str, float]] = ()) -> "NonlinearModel":
        """A formula, then any starting values and bounds, each after a semicolon."""
        formula, *clauses = text.strip().rstrip(";").split(";")
        expression = expressions.parse(formula)
        parameters = read_parameters(formula, expression, starts, clauses)
        return cls(Formula(expression, tuple(p.key for p in parameters)), parameters)

    @cached_property
    def domain(self) -> Domain:
        limits = ((p.lower, p.upper, p.is_positive) for p in self.parameters)
        return Domain(*map(np.array, zip(*limits, strict=True)))

    def fit(self, sample: Sample) -> Fit:
        try:
            curve = self.curve(sample)
        except Undetermined as refusal:
            raise Undetermined(NUM, refusal.message + self._advice_to_shift(sample)) from None
        return Fit(self.name, curve, LeastSquaresInference(curve))

    def _advice_to_shift(self, sample: Sample) -> str:
        """For an x such as the year, on which a factor like e^(bx) is out of all range."""
        shifted = {
            operand
            for operation in expressions.operations_in(self.formula.expression)
            if operation.kind in ("+", "-")
            for operand in operation.operands
        }
        for name, x in named_variables(sample.x).items():
            if name in self.formula.variables - shifted and np.abs(x).min() > 2 * np.ptp(x) > 0:
                return (
                    f" As {name} lies far from 0, subtract its first value: "
                    f"write {shifted_name(name, Decimal(float(x.min())))} for {name}."
                )
        return ""

    def require_fittable(self, sample: Sample) -> None:
        require_rows(sample, self, len(self.parameters))
        if unknown := self.formula.variables - named_variables(sample.x).keys():
            columns = counted(len(sample.x), "x column")
            raise LsqError(
                VALUE, f"The curve uses {quoted(min(unknown))}, and the data has {columns}."
            )
        most = MAX_SIZE // (len(self.parameters) + self.formula.operations)
        if sample.n > most:
            raise LsqError(
                NUM,
                f"A curve of this length takes at most {most:,} rows, and there are {sample.n:,}.",
            )

    def curve(self, sample: Sample) -> "NonlinearCurve":
        self.require_fittable(sample)
        start = np.array([parameter.start for parameter in self.parameters])
        problem = Problem.of(self.formula, self.domain, sample)
        found = minimise(problem, start, self.patience, self.grid)
        if np.isnan(start).all() and (upright := right_way_up(problem, found)) is not None:
            found = minimise(problem, upright, self.patience)
        return self.curve_with(found, sample)

    def curve_with(self, values: Floats, sample: Sample) -> "NonlinearCurve":
        names = tuple(parameter.name for parameter in self.parameters)
        return NonlinearCurve(sample, names, decimals(values), self, values)


@dataclass(frozen=True)
class NonlinearCurve(Curve):
    model: NonlinearModel
    parameters: Floats

    def predict(self, x: Floats) -> Floats:
        return self.model.formula.at(self.parameters, x)

    @property
    def x_floor(self) -> float:
        return self.model.x_floor

    def equation(self, digits: int) -> str:
        values = zip(self.model.formula.keys, self.parameters, strict=True)
        texts = {key: number_text(value, digits) for key, value in values}
        return expressions.text_of(self.model.formula.expression, texts)

    def jacobian(self, x: Floats) -> Floats:
        return self._with_jacobian(x)[1]

    @np.errstate(all="ignore")
    def _with_jacobian(self, x: Floats) -> tuple[Floats, Floats]:
        """A parameter on its bound is fixed, so its row is zero and the solver drops it."""
        fitted, rows = self.model.formula.with_jacobian(self.parameters, x)
        if self.model.domain.has_bounds:
            rows[self.model.domain.on_bound(self.parameters)] = 0
        return fitted, rows

    @cached_property
    def regression(self) -> Regression:
        return self.linearised()

    def linearised(self) -> Regression:
        """The same pass gives the residuals, which are kept for later."""
        fitted, rows = self._with_jacobian(self.sample.x)
        with np.errstate(all="ignore"):
            residuals = vars(self).setdefault("residuals", self.sample.y - fitted)
        linearised = replace(self.sample.with_x(rows), y=residuals)
        return Regression(solve(ORIGIN.design(linearised), of_residuals=True), self.jacobian)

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
        x = self.sample.x[:, :: 1 + self.sample.n // 1000]
        with np.errstate(all="ignore"):
            curves = self.model.formula.at(np.eye(len(self.parameters)), x)
            return any(np.ptp(y) < 1e-12 * abs(y[0]) for y in curves)
