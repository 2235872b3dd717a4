"""Least-squares models that are linear in their coefficients."""

import itertools
import math
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

import numpy as np

from ..arithmetic.decimals import Decimals, Floats, precise
from ..errors import NUM, VALUE, LsqError, quoted
from ..solver.design import Design
from ..solver.moments import means
from ..solver.normal_equations import solve
from ..solver.regression import Regression
from ..solver.sample import Sample, refuse_too_many
from ..solver.scaling import Axis, log_axis, median_axis, plain_axis
from ..solver.spans import tight_spans
from ..solver.terms import Columns, Powers, Products, Terms
from ..solver.work import refuse_too_long
from .equations import ALL_DIGITS, Monomial, monomial_text, number_text, sum_text
from .fit import Fit, Model, never_varies, require_numbers, require_one_x, require_rows
from .linear_curves import LeastSquaresCurve, LogLinearCurve
from .scales import LOG_SCALE, Y_SCALE, Scale
from .uncertainty import LeastSquaresInference

MAX_DEGREE = 20
_WORK_OF_A_WAVE = 10
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class LinearModel:
    name: str
    has_constant: bool = True
    degree: int = 1
    logs_x: bool = False
    logs_y: bool = False
    is_centred: bool = False
    has_products: bool = False
    needs_a_row_for_each_term: bool = True
    lends_its_sums: bool = False  # to a model that starts from it, so they must be the exact ones

    @property
    def scale(self) -> Scale:
        return LOG_SCALE if self.logs_y else Y_SCALE

    def fit(self, sample: Sample) -> Fit:
        curve = self.curve(sample)
        return Fit(self.name, curve, LeastSquaresInference(curve), self.scale)

    def curve(self, sample: Sample) -> LeastSquaresCurve:
        if self.degree > 1 or self.logs_x:
            require_numbers(sample, self)
        if self.degree > 1:
            require_one_x(sample, self)
        names = self.names(sample)
        refuse_too_many(len(names) - self.has_constant)
        if self.needs_a_row_for_each_term:
            require_rows(sample, self, len(names))
        design = self.design(sample)
        solution = solve(design, design.cross_products if self.lends_its_sums else None)
        if len(sample.x) == 1 and solution.rank == self.has_constant:
            raise never_varies(sample)
        terms = solution.design.terms
        centres = terms.about if isinstance(terms, Columns) else ()
        return (LogLinearCurve if self.logs_y else LeastSquaresCurve)(
            sample,
            names,
            self.scale.coefficients_in_y(solution.coefficients[1 - self.has_constant :]),
            Regression(solution),
            solution.working,
            partial(self._equation, sample, centres),
        )

    def names(self, sample: Sample) -> tuple[str, ...]:
        terms = sample.names
        if self.degree > 1 or self.has_products or self.logs_x:
            terms = tuple(self._term_name(m, sample.names) for m in self._monomials(sample))
        constant = "Factor" if self.logs_y else "Mean" if self.is_centred else "Intercept"
        return (constant, *terms) if self.has_constant else terms

    def design(self, sample: Sample) -> Design:
        terms = self._terms(sample)
        if self.logs_y:
            if sample.weighting:
                raise LsqError(
                    VALUE,
                    f"The {self.name} model is fitted to ln y, which already weights as 1/y² does. "
                    f'For "{sample.weighting.word}", use "{self.name} direct".',
                )
            response = self._log_axis(sample, sample.y_name, sample.y)
        else:
            response = plain_axis(sample.spans[-1], may_shift=self.has_constant)
        return Design(sample, terms, response, self.has_constant)

    def _monomials(self, sample: Sample) -> list[Monomial]:
        monomials = [(j,) * k for j in range(len(sample.x)) for k in range(1, self.degree + 1)]
        if self.has_products:
            for first, second in itertools.combinations(sample.columns(), 2):
                monomials += itertools.product(first, second)
        return monomials

    def _term_name(self, monomial: Monomial, x_names: tuple[str, ...]) -> str:
        if len(set(monomial)) > 1:
            return " × ".join(x_names[j] for j in monomial)
        name, power = x_names[monomial[0]], str(len(monomial)).translate(_SUPERSCRIPTS)
        return f"ln({name})" if self.logs_x else name + power * (len(monomial) > 1)

    def _terms(self, sample: Sample) -> Terms:
        if self.degree > 1:
            return Powers(median_axis(sample.x[0]), self.degree)
        if self.has_products:
            axes = tuple(plain_axis(span, may_shift=False) for span in tight_spans(sample.x))
            return Products(axes, tuple((m[0], m[1]) for m in self._monomials(sample) if m[1:]))
        if self.logs_x:
            return Columns(tuple(map(partial(self._log_axis, sample), sample.names, sample.x)))
        axes = tuple([plain_axis(span, may_shift=self.has_constant) for span in sample.spans[:-1]])
        return Columns(axes, means(sample) if self.is_centred else ())

    def _log_axis(self, sample: Sample, name: str, values: Floats) -> Axis:
        lowest, highest = float(values.min()), float(values.max())
        if lowest <= 0:
            index = int(np.argmax(values <= 0))
            raise LsqError(
                NUM,
                f"The {self.name} model needs {quoted(name)} above zero, "
                f"but it is {values[index]:g} in {sample.place(index)}.",
            )
        if highest / lowest > 1e300:
            raise LsqError(NUM, f"{quoted(name)} spans more than 300 powers of ten.")
        return log_axis(lowest, highest)

    @precise
    def _equation(
        self, sample: Sample, centres: tuple[Decimal, ...], coefficients: Decimals, digits: int
    ) -> str:
        constant, *slopes = coefficients
        constant -= sum(b * at for b, at in zip(slopes, centres, strict=False) if not b.is_nan())
        pairs = zip([(), *self._monomials(sample)], [constant, *slopes], strict=True)
        return monomial_text(pairs, sample.x, digits, logs_x=self.logs_x, logs_y=self.logs_y)


def least_squares_line(sample: Sample, model: Model) -> LeastSquaresCurve:
    """Where a line that is fitted in some other way starts from."""
    require_one_x(sample, model)
    require_rows(sample, model, 2)
    return LINEAR.curve(sample)


def polynomial(degree: int) -> LinearModel:
    if not 1 <= degree <= MAX_DEGREE:
        raise LsqError(NUM, f"A polynomial's degree must be from 1 to {MAX_DEGREE}.")
    return LinearModel(f"poly {degree}", degree=degree)


@dataclass(frozen=True)
class Fourier:
    harmonics: int
    period: float | None = None  # None is 2π

    @property
    def name(self) -> str:
        return f"fourier {self.harmonics}" + (f" {self.period:.15g}" if self.period else "")

    def waves(self, x: Floats) -> Floats:
        """cos and sin of each harmonic. x is first reduced to one period, exactly."""
        with np.errstate(all="ignore"):
            if self.period:
                angles = np.fmod(x[0], self.period) / self.period * math.tau
            else:
                angles = np.arctan2(np.sin(x[0]), np.cos(x[0]))
        multiples = np.arange(1, self.harmonics + 1)[:, None]
        waves = np.stack([np.cos(multiples * angles), np.sin(multiples * angles)], axis=1)
        # sin(π) must be zero, or its rounding would be fitted as if it were a wave.
        waves[np.abs(waves) < 4e-15 * multiples[:, None]] = 0
        return waves.reshape(2 * self.harmonics, -1)

    def fit(self, sample: Sample) -> Fit:
        require_numbers(sample, self)
        require_one_x(sample, self)
        refuse_too_many(2 * self.harmonics)
        refuse_too_long(2 * self.harmonics, sample.n, _WORK_OF_A_WAVE)
        require_rows(sample, self, 2 * self.harmonics + 1)
        of_waves = LINEAR.curve(sample.with_x(self.waves(sample.x)))
        if np.ptp(sample.x) == 0:
            raise never_varies(sample)
        curve = replace(
            of_waves,
            sample=sample,
            names=("Intercept", *(f"{wave} {k}" for k, wave in self._terms())),
            least_squares=replace(of_waves.regression, variables=self.waves),
            write=self._equation,
        )
        return Fit(self.name, curve, LeastSquaresInference(curve))

    def _terms(self) -> list[tuple[int, str]]:
        return list(itertools.product(range(1, self.harmonics + 1), ("cos", "sin")))

    def _equation(self, coefficients: Decimals, digits: int) -> str:
        angle = f"2*PI()*x/{number_text(self.period, ALL_DIGITS)}" if self.period else "x"
        waves = (f"{wave.upper()}({k}*{angle})".replace("(1*", "(") for k, wave in self._terms())
        return sum_text(zip(coefficients, ["", *waves], strict=True), digits)


LINEAR = LinearModel("linear")
ORIGIN = LinearModel("origin", has_constant=False)
EXP = LinearModel("exp", logs_y=True)
POWER = LinearModel("power", logs_x=True, logs_y=True)
LOG = LinearModel("log", logs_x=True)
