"""Models that are not linear in their parameters: typed curves, and direct exp and power."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np

from ..arithmetic.decimals import UNDEFINED, ZERO, Floats, decimals, precise
from ..errors import NUM, VALUE, LsqError, counted, quoted
from ..solver.normal_equations import solve
from ..solver.regression import Regression
from ..solver.sample import Sample
from ..solver.scaling import scale_to_one
from ..solver.terms import Columns
from . import expressions
from .equations import monomial_text, number_text, variable_names
from .expressions import Expression
from .fit import Fit, require_numbers, require_rows
from .levenberg_marquardt import Problem, minimise
from .linear import LINEAR, LOG, ORIGIN, with_factor

MAX_PARAMETERS = 50


@dataclass(frozen=True)
class Curve:
    expression: Expression
    start: dict[str, float]  # by each parameter's name, as its author spelt it
    name: str = "curve"

    @classmethod
    def typed(cls, formula: str, start: list[tuple[str, float]]) -> "Curve":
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

    def tangent(self, parameters: Floats, x: Floats) -> tuple[Floats, Floats]:
        values, keys = self._values(x, parameters), self._keys
        curve, derivatives = expressions.with_derivatives(self.expression, values, frozenset(keys))
        rows = np.empty((len(keys), x.shape[1]))
        for row, key in zip(rows, keys, strict=True):
            row[:] = derivatives[key]
        # Such as that of (b·x)^c at x = 0, where the chain rule meets 0·∞ but the curve is flat.
        return curve, np.where(np.isnan(rows) & np.isfinite(curve), 0, rows)

    def _problem(self, sample: Sample) -> Problem:
        factors = sample.root_weights / np.max(sample.root_weights)
        factors = factors * scale_to_one(np.abs(sample.y * factors).max())

        def tangent(parameters: Floats) -> tuple[Floats, Floats]:
            curve, rows = self.tangent(parameters, sample.x)
            return (curve - sample.y) * factors, rows * factors

        linear: frozenset[str] = frozenset()
        for key in self._keys:
            if expressions.is_linear_in(self.expression, linear | {key}):
                linear |= {key}
        return Problem(
            lambda parameters: (self.at(parameters, sample.x) - sample.y) * factors,
            tangent,
            np.array([key in linear for key in self._keys]),
        )

    def fit(self, sample: Sample) -> Fit:
        start = np.array(list(self.start.values()))
        require_rows(sample, self, len(start))
        known = self._values(sample.x, start)
        if unknown := set(expressions.names_in(self.expression)) - known.keys():
            columns = counted(len(sample.x), "x column")
            raise LsqError(
                VALUE, f"The curve uses {quoted(min(unknown))}, and the data has {columns}."
            )
        found = minimise(self._problem(sample), start)

        def derivatives(x: Floats) -> Floats:
            with np.errstate(all="ignore"):
                return self.tangent(found, x)[1]

        def equation(digits: int) -> str:
            texts = {
                key: number_text(value, digits)
                for key, value in zip(self._keys, found, strict=True)
            }
            return expressions.text_of(self.expression, texts)

        with np.errstate(all="ignore"):
            residuals = sample.y - self.at(found, sample.x)
        solution = solve(ORIGIN.design(replace(sample.with_x(derivatives(sample.x)), y=residuals)))
        return Fit(
            model_name=self.name,
            sample=sample,
            names=tuple(self.start),
            coefficients=decimals(found),
            curve=partial(self.at, found),
            find_residuals=lambda: residuals,
            write_equation=equation,
            regression=Regression(solution, derivatives),
            has_slopes=False,
        )


@dataclass(frozen=True)
class DirectCurve:
    """a·e^(bx) or a·x^b, with the squared error in y itself made least."""

    name: str
    logs_x: bool = False

    @precise
    def fit(self, sample: Sample) -> Fit:
        if self.logs_x:
            require_numbers(sample, self)
        require_rows(sample, self, len(sample.x) + 1)
        line = replace(LOG if self.logs_x else LINEAR, name=self.name).fit(sample)
        assert line.regression
        terms, kept = line.regression.solution.design.terms, line.regression.solution.kept[1:]
        assert isinstance(terms, Columns)

        # Each x is centred and scaled, so that dates neither overflow nor tie a to b.
        def placed(x: Floats) -> Floats:
            return np.array([high for high, _ in terms.of_any(x)])[kept]

        own = placed(sample.x)
        lowest, highest = own.min(axis=1), own.max(axis=1)
        middles, widths = lowest / 2 + highest / 2, highest / 2 - lowest / 2

        def scaled(x: Floats) -> Floats:
            with np.errstate(all="ignore"):
                return np.asarray((placed(x) - middles[:, None]) / widths[:, None])

        if not kept.any():
            raise LsqError(NUM, f"No x varies, so the {self.name} model has nothing to fit.")
        working = sample.with_x(scaled(sample.x))
        inner = _exponential(working).fit(working)
        assert inner.regression

        # The exponent as a line in the user's x: a column for each working rate.
        exponents = np.full((len(kept) + 1, len(widths)), ZERO)
        exponents[0] = decimals(-middles) / decimals(widths)
        exponents[1 + np.flatnonzero(kept), np.arange(len(widths))] = 1 / decimals(widths)
        exponents = terms.to_users_units(exponents)
        factor, rates = inner.coefficients[0], inner.coefficients[1:]
        logs = exponents @ rates
        coefficients = with_factor(logs)
        sensitivity = np.hstack([np.full((len(logs), 2), ZERO), exponents])
        sensitivity[0, 1] = coefficients[0]
        coefficients[0] *= factor
        sensitivity[0, 2:] *= coefficients[0]
        coefficients[1:][~kept] = sensitivity[1:][~kept] = UNDEFINED
        logs[0] += abs(factor).ln()
        monomials = zip([(), *((j,) for j in range(len(kept)))], logs, strict=True)
        variables = inner.regression.variables
        return replace(
            inner,
            model_name=self.name,
            sample=sample,
            names=("Factor", *line.names[1:]),
            coefficients=coefficients,
            curve=lambda x: inner.curve(scaled(x)),
            write_equation=partial(
                monomial_text,
                list(monomials),
                sample.x,
                logs_x=self.logs_x,
                logs_y=True,
                sign=int(Decimal(1).copy_sign(factor)),
            ),
            regression=Regression(
                inner.regression.solution, lambda x: variables(scaled(x)), sensitivity
            ),
            has_slopes=True,
            logs_x=self.logs_x,
        )


def _exponential(sample: Sample) -> Curve:
    """a·EXP(b1·x1 + …), started from a fit of ln|y| in which large values count for most."""
    names = variable_names(len(sample.x))
    with np.errstate(all="ignore"):
        sign = 1.0 if sample.y.max() >= -sample.y.min() else -1.0
        peak = np.abs(sample.y).max()
        sizes = np.maximum(np.nan_to_num(sign * sample.y / peak), 1e-100)
        rows = np.vstack([np.ones(sample.n), sample.x]) * sizes
        level, *rates = np.linalg.lstsq(rows.T, np.log(sizes) * sizes)[0].tolist()
        start = [
            ("a", sign * peak * np.exp(level)),
            *zip([f"b{n}" for n in names], rates, strict=True),
        ]
    return Curve.typed(f"a*EXP({'+'.join(f'b{name}*{name}' for name in names)})", start)
