"""A fitted model, which is all that an output needs, and what a model must do to make one."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Protocol

import numpy as np

from ..arithmetic.decimals import ZERO, Decimals, Floats, precise
from ..budget import WORK_PER_CALL, current_budget, map_within_budget
from ..errors import DIV0, NA, NUM, VALUE, LsqError, counted, quoted
from ..solver.moments import Moments
from ..solver.regression import in_sigmas
from ..solver.sample import Sample
from .curve import Curve, Role
from .scales import Y_SCALE, Scale
from .uncertainty import Inference


@dataclass(frozen=True)
class Fit:
    """A figure that the data or the model does not define is NaN.

    Residuals and sums of squares are in y's own units whatever the scale, so that models compare.
    """

    model_name: str
    curve: Curve
    inference: Inference
    scale: Scale = Y_SCALE
    notes: tuple[str, ...] = ()  # what the model chose for itself, in sentences

    @classmethod
    def without_inference(cls, model_name: str, curve: Curve) -> "Fit":
        return cls(model_name, curve, Inference(curve))

    @property
    def sample(self) -> Sample:
        return self.curve.sample

    @property
    def names(self) -> tuple[str, ...]:
        return self.curve.names

    @property
    def coefficients(self) -> Decimals:
        return self.curve.coefficients

    @property
    def residuals(self) -> Floats:
        return self.curve.residuals

    @property
    def sse(self) -> Decimal:
        return self.curve.sse

    @property
    def sst(self) -> Decimal:
        return self.curve.total.sum_of_squares

    @property
    def moments(self) -> Moments:
        return self.curve.moments

    @property
    def rank(self) -> int:
        return self.curve.regression.rank

    @property
    def df(self) -> int:
        return self.sample.n - self.rank

    @property
    @precise
    def effective_df(self) -> int | Decimal:
        """Of the SSE. `df` ignores any penalty, as the tests of the residuals do."""
        return self.sample.n - self.curve.effective_rank

    @property
    def slopes(self) -> Decimals:
        return np.array(self._having(Role.SLOPE))

    @property
    def intercept(self) -> Decimal:
        """Zero for a line through the origin."""
        return next(iter(self._having(Role.INTERCEPT)), ZERO)

    def _having(self, role: Role) -> list[Decimal]:
        if Role.SLOPE not in (roles := self.curve.roles):
            raise LsqError(NA, "This curve has no slope or intercept: use LSQ_FIT.")
        return [c for c, own in zip(self.coefficients.tolist(), roles, strict=True) if own is role]

    @property
    def standard_errors(self) -> Decimals:
        return self.scale.errors_in_y(self.inference.standard_errors, self.coefficients)

    @property
    def scaled_residuals(self) -> Floats:
        """The weighted residuals on the fit's scale, over their standard deviation."""
        with np.errstate(all="ignore"):
            on_scale = self.scale.residuals_on_scale(self.residuals, self.sample.y)
            return in_sigmas(self.sample.whitened(on_scale), self.df)

    def predict(self, x: Floats) -> Floats:
        """y at each new x, where `x[j]` is variable j. NaN where no double is the answer."""
        with np.errstate(all="ignore"):
            y = self.curve.predict(x)
        is_undefined = self.scale.is_out_of_range(y)
        if (floor := self.curve.x_floor) > -np.inf:
            is_undefined |= (x <= floor).any(axis=0)
        return np.where(is_undefined, np.nan, y)

    def write_equation(self, digits: int) -> str:
        return self.curve.equation(digits)


class Model(Protocol):
    @property
    def name(self) -> str: ...

    def fit(self, sample: Sample) -> Fit: ...


def attempt(model: Model, sample: Sample) -> Fit | LsqError:
    """For one of several fits, whose failure is not that of the rest."""
    try:
        return model.fit(sample)
    except LsqError as error:
        return error


def attempt_each(
    model: Model, samples: Sequence[Sample], limit: float = WORK_PER_CALL
) -> list[Fit | LsqError]:
    """The fits share one call's work."""

    def refusal(affordable: int) -> str:
        return (
            f"{len(samples):,} fits of the {model.name} model are more work than one formula may "
            f"take. Fit about {affordable:,} at a time."
        )

    row_counts = [sample.n for sample in samples]
    return map_within_budget(partial(attempt, model), samples, row_counts, refusal, limit)


def require_rows(sample: Sample, model: Model, needed: int) -> None:
    if sample.n < needed:
        raise LsqError(
            DIV0,
            f"This {model.name} fit needs at least {counted(needed, sample.numbering.noun)} "
            f"of numbers, and the data has {sample.n}.",
        )


def require_size(
    sample: Sample, model: Model, most_figures: int = 12_000_000, most_terms: int = 100
) -> None:
    """For a model that searches, and so takes several times as long as least squares."""
    if len(sample.x) > most_terms or sample.x.size + sample.n > most_figures:
        raise LsqError(
            NUM,
            f"The {model.name} model takes at most {most_terms} terms, and {most_figures:,} for "
            f"rows times coefficients. This is {sample.n:,} times {len(sample.x) + 1}.",
        )
    pay_for_a_search(sample, most_figures)


def pay_for_a_search(sample: Sample, most_figures: int = 12_000_000) -> None:
    """The search's own work, which matters only where many fits share a budget."""
    figures = (len(sample.x) + 1) * (sample.n + 1000)
    current_budget().spend(5e4 + WORK_PER_CALL / 4 * figures / most_figures)


def require_numbers(sample: Sample, model: Model) -> None:
    if sample.has_categories:
        raise LsqError(VALUE, f"The {model.name} model needs numbers for x, and x holds words.")


def require_one_x(sample: Sample, model: Model) -> None:
    if len(sample.x) > 1:
        terms = counted(len(sample.x), "term")
        raise LsqError(VALUE, f"The {model.name} model takes one x, and x makes {terms}.")


def never_varies(sample: Sample) -> LsqError:
    return LsqError(DIV0, f"{quoted(sample.names[0])} never varies, so there is no slope.")
