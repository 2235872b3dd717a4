"""A fitted model. Every output of the product is a small function of one."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from .errors import DIV0, LsqError, counted, quoted
from .models import Model
from .moments import Moments, moments, sum_of_squares
from .precision import UNDEFINED, ZERO, Decimals, Floats, precise, rough_roots
from .sample import Sample
from .solver import Solution, solve


@dataclass(frozen=True)
class Fit:
    """A figure that the data does not define is NaN."""

    model: Model
    solution: Solution

    @property
    def sample(self) -> Sample:
        return self.solution.design.sample

    @property
    def names(self) -> tuple[str, ...]:
        return self.model.term_names(self.sample.names)

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.solution.kept))

    @property
    def df(self) -> int:
        return self.sample.n - self.rank

    @property
    def linear_coefficients(self) -> Decimals:
        """The coefficients of the regression itself, which has ln a where the model has a."""
        return self.solution.coefficients[0 if self.model.has_constant else 1 :]

    @cached_property
    @precise
    def linear_errors(self) -> Decimals:
        variance = self.solution.sse / self.df if self.df else UNDEFINED
        errors = rough_roots(self.solution.variance_factors * variance)
        errors[~self.solution.kept] = UNDEFINED
        return errors[0 if self.model.has_constant else 1 :]

    @precise
    def from_linear(self, linear: Decimals) -> Decimals:
        """Turn figures on the scale of `linear_coefficients` into the model's own."""
        if not self.model.logs_y:
            return linear
        # Far below any double, yet short of where a decimal would underflow to a false zero.
        exponent = max(linear[0], Decimal(-(10**6)))
        return np.array([exponent.exp(), *linear[1:]])

    @cached_property
    def coefficients(self) -> Decimals:
        return self.from_linear(self.linear_coefficients)

    @cached_property
    @precise
    def standard_errors(self) -> Decimals:
        errors = self.linear_errors.copy()
        if self.model.logs_y:
            errors[0] *= self.coefficients[0]  # the delta method
        return errors

    @property
    def slopes(self) -> Decimals:
        return self.solution.coefficients[1:]

    @cached_property
    def moments(self) -> Moments:
        return moments(self.sample)

    @cached_property
    def residuals(self) -> Floats:
        if not self.solution.sse:
            return np.zeros(self.sample.n)
        with np.errstate(all="ignore"):
            return self.solution.design.residuals(self.solution.working)

    @cached_property
    def sse(self) -> Decimal:
        """In y's own units, whatever the model, so that models compare."""
        if self.model.logs_y:
            return sum_of_squares(self.residuals, self.sample.weights)
        return self.solution.sse

    @property
    def sst(self) -> Decimal:
        return self.moments.ssyy if self.model.logs_y else self.solution.sst

    @property
    def intercept(self) -> Decimal:
        intercept: Decimal = self.coefficients[0] if self.model.has_constant else ZERO
        return intercept

    def predict(self, x: Floats) -> Floats:
        """y at each new x, where `x[j]` is variable j. NaN where no double is the answer."""
        with np.errstate(all="ignore"):
            predictions = self.solution.design.predict(self.solution.working, x)
        predictions[np.isinf(predictions)] = np.nan
        if self.model.logs_y:
            predictions[predictions == 0] = np.nan
        if self.model.logs_x:
            predictions[(x <= 0).any(axis=0)] = np.nan
        return predictions


def fit(sample: Sample, model: Model) -> Fit:
    needed = len(sample.x) * model.degree + model.has_constant
    if sample.n < needed:
        raise LsqError(
            DIV0,
            f"This {model.name} fit needs at least {counted(needed, sample.numbering.noun)} "
            f"of numbers, and the data has {sample.n}.",
        )
    solution = solve(model.design(sample))
    if len(sample.x) == 1 and not solution.kept[1]:
        raise LsqError(DIV0, f"{quoted(sample.names[0])} never varies, so there is no slope.")
    return Fit(model, solution)
