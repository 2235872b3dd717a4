"""The curves that have a name, such as "4pl". Each is a formula that needs no starting values."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

import numpy as np

from ..arithmetic.decimals import ZERO, Floats, decimals, precise
from ..errors import NUM, LsqError, listed, quoted
from ..solver.regression import Regression
from ..solver.sample import Sample
from .equations import ALL_DIGITS, number_text, shifted_name
from .expressions import parse
from .fit import Fit, never_varies, require_numbers, require_one_x, require_rows
from .formula import Formula
from .nonlinear import NonlinearCurve, NonlinearModel
from .parameters import Parameter
from .scales import LOG_SCALE
from .search.minimise import Undetermined
from .search.problem import Problem
from .search.rivals import rival_minimum
from .uncertainty import LeastSquaresInference


@dataclass(frozen=True)
class NamedCurve:
    name: str
    text: str
    parameters: str  # in order, with a + after each that must be above zero
    advice: str  # for data that does not determine it
    patience: int = 0
    allows_negative_x: bool = True

    def fit(self, sample: Sample) -> Fit:
        require_numbers(sample, self)
        require_one_x(sample, self)
        require_rows(sample, self, len(self.parameters.split()))
        if sample.x.min() == sample.x.max():
            raise never_varies(sample)
        if not self.allows_negative_x and sample.x.min() < 0:
            index = int(np.argmax(sample.x[0] < 0))
            raise LsqError(
                NUM,
                f"The {self.name} model needs {quoted(sample.names[0])} itself, at least zero, and "
                f"not its logarithm, but it is {sample.x[0, index]:g} in {sample.place(index)}.",
            )
        try:
            curve = self._curve(sample)
        except Undetermined:
            raise LsqError(
                NUM, f"The data does not determine a {self.name} curve. {self.advice}"
            ) from None
        return Fit(self.name, curve, LeastSquaresInference(curve))

    def _curve(self, sample: Sample) -> NonlinearCurve:
        return self._model(self.text).curve(sample)

    def _model(self, text: str) -> NonlinearModel:
        parameters = tuple(
            Parameter(name.rstrip("+"), is_positive=name.endswith("+"))
            for name in self.parameters.split()
        )
        formula = Formula(parse(text), tuple(parameter.key for parameter in parameters))
        return NonlinearModel(formula, parameters, self.name, self.patience)


class _DoseResponse(NamedCurve):
    """Where x spans a small ratio, as years do, b is in the hundreds, and no draw comes near it.

    A power of x that spans a ratio like that of doses has the same curve, with other b and c.
    """

    def _curve(self, sample: Sample) -> NonlinearCurve:
        first, last = float(sample.x.min()), float(sample.x.max())
        if last > 3 * first:
            return super()._curve(sample)
        model, power = self._model(self.text), np.log(100) / np.log1p((last - first) / first)
        start = super()._curve(sample.with_x((sample.x / first) ** power)).parameters.copy()
        start[1:3] = start[1] * power, first * start[2] ** (1 / power)
        started = (replace(p, start=s) for p, s in zip(model.parameters, start, strict=True))
        return replace(model, parameters=tuple(started)).curve(sample)


class _YieldCurve(NamedCurve):
    """Its SSE often has several minima, and noise alone may decide which is the lowest."""

    def _curve(self, sample: Sample) -> NonlinearCurve:
        curve = super()._curve(sample)
        model, errors = curve.model, LeastSquaresInference(curve).standard_errors.astype(float)
        problem = Problem.of(model.formula, model.domain, sample)
        if (found := rival_minimum(problem, curve.parameters, errors)) is None:
            return curve
        best, rival, typed = _taus(model, curve.parameters), _taus(model, found), self.text
        for name, value in best.items():
            typed = typed.replace(name, value)
        way_out = 'Try "nelson-siegel", or fix each' if len(best) > 1 else "Fix"
        raise LsqError(
            NUM,
            f"The data does not determine a {self.name} curve: it fits about as well with "
            f"{listed([*best])} at {listed([*best.values()])} as at {listed([*rival.values()])}. "
            f'{way_out} tau by typing the curve, as in "{typed}".',
        )


def _taus(model: NonlinearModel, values: Floats) -> dict[str, str]:
    pairs = zip(model.parameters, values, strict=True)
    return {p.name: number_text(value, 3) for p, value in pairs if p.is_positive}


class _Decay(NamedCurve):
    """Fitted from the first x where that is far from zero: with dates, a would overflow."""

    @precise
    def _curve(self, sample: Sample) -> NonlinearCurve:
        first = float(sample.x.min())
        if abs(first) <= np.ptp(sample.x) / 10:
            return super()._curve(sample)
        origin = Decimal(f"{first:.{ALL_DIGITS}G}")
        inner = self._model(self.text.replace("x", shifted_name("x", origin))).curve(sample)
        origin = Decimal(float(origin))
        a, b, c = inner.coefficients
        [factor] = LOG_SCALE.coefficients_in_y(np.array([b * origin]))
        coefficients = np.array([a * factor, b, c])
        return _ShiftedDecay(
            sample, inner.names, coefficients, inner.model, inner.parameters, origin, factor
        )


@dataclass(frozen=True)
class _ShiftedDecay(NonlinearCurve):
    origin: Decimal
    factor: Decimal  # the user's a over the a at the origin

    @cached_property
    @precise
    def regression(self) -> Regression:
        # The first column is for the regression's unused constant.
        derivatives = decimals(np.eye(3, 4, 1))
        derivatives[0] = [ZERO, self.factor, self.coefficients[0] * self.origin, ZERO]
        return replace(self.linearised(), derivatives=derivatives)


_PLATEAUS = "It needs points on the slope, and some sign of where the curve levels off."
_YIELDS = "beta0 + beta1*EXPREL(-x/{0}) + beta2*(EXPREL(-x/{0}) - EXP(-x/{0}))"

NAMED_CURVES = (
    _DoseResponse(
        "4pl", "d + (a - d)/(1 + (x/c)^b)", "a b+ c+ d", _PLATEAUS, allows_negative_x=False
    ),
    _DoseResponse(
        "5pl",
        "d + (a - d)/(1 + (x/c)^b)^g",
        "a b+ c+ d g+",
        'It needs points on the slope and near both plateaus. Try "4pl".',
        patience=1,
        allows_negative_x=False,
    ),
    NamedCurve("logistic", "a/(1 + EXP(-b*(x - c)))", "a b c", _PLATEAUS),
    NamedCurve("gompertz", "a*EXP(-EXP(-b*(x - c)))", "a b c", _PLATEAUS),
    NamedCurve("michaelis-menten", "a*x/(b + x)", "a b+", _PLATEAUS, allows_negative_x=False),
    _Decay("decay", "a*EXP(-b*x) + c", "a b c", _PLATEAUS),
    NamedCurve(
        "gaussian",
        "a*EXP(-(x - b)^2/(2*c^2))",
        "a b c+",
        "It needs several points on a peak that falls towards zero.",
        patience=1,
    ),
    _YieldCurve(
        "nelson-siegel",
        _YIELDS.format("tau"),
        "beta0 beta1 beta2 tau+",
        "Its fit keeps improving as tau runs to zero or infinity.",
        patience=1,
        allows_negative_x=False,
    ),
    _YieldCurve(
        "svensson",
        _YIELDS.format("tau1") + " + beta3*(EXPREL(-x/tau2) - EXP(-x/tau2))",
        "beta0 beta1 beta2 beta3 tau1+ tau2+",
        'Its fit keeps improving as a tau runs off, or the two meet. Try "nelson-siegel".',
        patience=3,
        allows_negative_x=False,
    ),
)
