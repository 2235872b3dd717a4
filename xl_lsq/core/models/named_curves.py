"""The curves that have a name, such as "4pl". Each is a formula that needs no starting values."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

import numpy as np

from ..arithmetic.decimals import ZERO, decimals, precise
from ..errors import NUM, LsqError, quoted
from ..solver.regression import Regression
from ..solver.sample import Sample
from . import start_grids
from .equations import ALL_DIGITS, shifted_name
from .expressions import parse
from .fit import Fit, never_varies, require_numbers, require_one_x, require_rows
from .formula import Formula
from .nonlinear import NonlinearCurve, NonlinearModel
from .parameters import Parameter
from .scales import LOG_SCALE
from .search.grid import Grid
from .search.minimise import Undetermined
from .uncertainty import LeastSquaresInference
from .yield_curves import fit_yield_curve


@dataclass(frozen=True)
class NamedCurve:
    name: str
    text: str
    parameters: str  # in order, with a + after each that must be above zero
    advice: str  # for data that does not determine it
    grid: Grid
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
        if (fit := self._fit(sample)) is None:
            raise LsqError(NUM, f"The data does not determine a {self.name} curve. {self.advice}")
        return fit

    def _fit(self, sample: Sample) -> Fit | None:
        try:
            curve = self._curve(sample)
        except Undetermined:
            return None
        return Fit(self.name, curve, LeastSquaresInference(curve))

    def _curve(self, sample: Sample) -> NonlinearCurve:
        return self._model.curve(sample)

    @cached_property
    def _model(self) -> NonlinearModel:
        return replace(
            _model_of(self.text, self.parameters, self.grid), name=self.name, patience=self.patience
        )


def _model_of(text: str, names: str, grid: Grid) -> NonlinearModel:
    parameters = tuple(
        Parameter(name.rstrip("+"), is_positive=name.endswith("+")) for name in names.split()
    )
    formula = Formula(parse(text), tuple(parameter.key for parameter in parameters))
    return NonlinearModel(formula, parameters, grid=grid)


class _DoseResponse(NamedCurve):
    """Where x spans a small ratio, as years do, b is in the hundreds, and no draw comes near it.

    A power of x that spans a ratio like that of doses has the same curve, with other b and c.
    """

    @cached_property
    def _model(self) -> NonlinearModel:
        """No dose is negative, though the formula would allow it where b is a whole number."""
        return replace(super()._model, x_floor=-math.ulp(0))

    def _curve(self, sample: Sample) -> NonlinearCurve:
        first, last = float(sample.x.min()), float(sample.x.max())
        if last > 3 * first:
            return super()._curve(sample)
        model, power = self._model, np.log(100) / np.log1p((last - first) / first)
        start = super()._curve(sample.with_x((sample.x / first) ** power)).parameters.copy()
        start[1:3] = start[1] * power, first * start[2] ** (1 / power)
        started = (replace(p, start=s) for p, s in zip(model.parameters, start, strict=True))
        return replace(model, parameters=tuple(started)).curve(sample)


@dataclass(frozen=True)
class _YieldCurve(NamedCurve):
    limits: tuple[
        tuple[str, str, Grid], ...
    ] = ()  # what it tends to as a tau grows, or as two meet

    @cached_property
    def _limit_models(self) -> list[NonlinearModel]:
        return [_model_of(*limit) for limit in self.limits]

    def _fit(self, sample: Sample) -> Fit | None:
        return fit_yield_curve(self._model, self.text, self._limit_models, sample)


class _Decay(NamedCurve):
    """Fitted from the first x where that is far from zero: with dates, a would overflow."""

    @precise
    def _curve(self, sample: Sample) -> NonlinearCurve:
        first = float(sample.x.min())
        if abs(first) <= np.ptp(sample.x) / 10:
            return super()._curve(sample)
        origin = Decimal(f"{first:.{ALL_DIGITS}G}")
        shifted = parse(self.text.replace("x", shifted_name("x", origin)))
        model = replace(self._model, formula=Formula(shifted, self._model.formula.keys))
        inner = super()._curve(sample.with_x(sample.x - float(origin)))
        origin = Decimal(float(origin))
        a, b, c = inner.coefficients
        [factor] = LOG_SCALE.coefficients_in_y(np.array([b * origin]))
        coefficients = np.array([a * factor, b, c])
        return _ShiftedDecay(
            sample, inner.names, coefficients, model, inner.parameters, origin, factor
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
_MORE_MATURITIES = "It needs yields that vary smoothly, at more maturities than it has parameters."
_HUMP = "(EXPREL(-x/{0}) - EXP(-x/{0}))"
_YIELDS = "beta0 + beta1*EXPREL(-x/{0}) + beta2*" + _HUMP

NAMED_CURVES = (
    _DoseResponse(
        "4pl",
        "d + (a - d)/(1 + (x/c)^b)",
        "a b+ c+ d",
        _PLATEAUS,
        start_grids.dose_response,
        allows_negative_x=False,
    ),
    _DoseResponse(
        "5pl",
        "d + (a - d)/(1 + (x/c)^b)^g",
        "a b+ c+ d g+",
        'It needs points on the slope and near both plateaus. Try "4pl".',
        start_grids.skewed_dose_response,
        patience=1,
        allows_negative_x=False,
    ),
    NamedCurve("logistic", "a/(1 + EXP(-b*(x - c)))", "a b c", _PLATEAUS, start_grids.sigmoid),
    NamedCurve("gompertz", "a*EXP(-EXP(-b*(x - c)))", "a b c", _PLATEAUS, start_grids.sigmoid),
    NamedCurve(
        "michaelis-menten",
        "a*x/(b + x)",
        "a b+",
        _PLATEAUS,
        start_grids.saturation,
        allows_negative_x=False,
    ),
    _Decay("decay", "a*EXP(-b*x) + c", "a b c", _PLATEAUS, start_grids.decay),
    NamedCurve(
        "gaussian",
        "a*EXP(-(x - b)^2/(2*c^2))",
        "a b c+",
        "It needs several points on a peak that falls towards zero.",
        start_grids.peak,
        patience=1,
    ),
    _YieldCurve(
        "nelson-siegel",
        _YIELDS.format("tau"),
        "beta0 beta1 beta2 tau+",
        _MORE_MATURITIES,
        start_grids.one_tau,
        allows_negative_x=False,
        limits=(("a + b*x + c*x^2", "a b c", start_grids.no_tau),),
    ),
    _YieldCurve(
        "svensson",
        _YIELDS.format("tau1") + " + beta3*" + _HUMP.format("tau2"),
        "beta0 beta1 beta2 beta3 tau1+ tau2+",
        _MORE_MATURITIES + ' Try "nelson-siegel".',
        start_grids.two_taus,
        allows_negative_x=False,
        limits=(
            # Where both grow, one three times the other, the cubic terms can cancel.
            ("a + b*x + c*x^2 + d*x^3 + f*x^4", "a b c d f", start_grids.no_tau),
            ("a + b*x + c*x^2 + d*" + _HUMP.format("tau"), "a b c d tau+", start_grids.one_tau),
            (_YIELDS.format("tau") + " + b*x", "beta0 beta1 beta2 b tau+", start_grids.one_tau),
            (
                _YIELDS.format("tau") + " + b*x*EXP(-x/tau)",
                "beta0 beta1 beta2 b tau+",
                start_grids.one_tau,
            ),
        ),
    ),
)
