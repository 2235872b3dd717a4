"""The second part of a fit: the scale on which its errors are taken to add, y or ln y."""

from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import UNDEFINED, Decimals, Floats, precise
from .curve import Anova

# e to this power is far below any double, yet a decimal does not underflow to a false zero.
_LEAST_EXPONENT = Decimal("-1e17")


@dataclass(frozen=True)
class Scale:
    """y itself. Tests and intervals are worked out on the scale, and then restated in y's units."""

    suffix: ClassVar[str] = ""  # for the title of a table on this scale
    takes_weighting_words: ClassVar[bool] = True  # such as "1/x", which are for errors in y itself

    def transformed(self, y: Floats) -> Floats:
        return y

    def shifted(self, y: Floats, steps: Floats) -> Floats:
        """y after a step on the scale."""
        return y + steps

    def is_out_of_range(self, y: Floats) -> NDArray[np.bool_]:
        """Which predictions were too large or too small for a double."""
        return np.isinf(y)

    def residuals_on_scale(self, residuals: Floats, y: Floats) -> Floats:
        return residuals

    def residuals_in_y(self, on_scale: Floats, y: Floats) -> Floats:
        return on_scale

    def coefficients_on_scale(self, coefficients: Decimals) -> Decimals:
        return coefficients

    def coefficients_in_y(self, on_scale: Decimals) -> Decimals:
        return on_scale

    def errors_in_y(self, on_scale: Decimals, coefficients: Decimals) -> Decimals:
        """The coefficients' standard errors, by the delta method."""
        return on_scale

    def log_r2(self, anova: Anova) -> Decimal:
        return UNDEFINED


class LogScale(Scale):
    """ln y. The first coefficient is a factor a, which on the scale is the intercept ln a."""

    suffix = " of ln y"
    takes_weighting_words = False

    def transformed(self, y: Floats) -> Floats:
        return np.log(y)

    def shifted(self, y: Floats, steps: Floats) -> Floats:
        return y * np.exp(steps)

    def is_out_of_range(self, y: Floats) -> NDArray[np.bool_]:
        return np.asarray(np.isinf(y) | (y == 0))

    def residuals_on_scale(self, residuals: Floats, y: Floats) -> Floats:
        return -np.log1p(-residuals / y)

    def residuals_in_y(self, on_scale: Floats, y: Floats) -> Floats:
        return -y * np.expm1(-on_scale)

    @precise
    def coefficients_on_scale(self, coefficients: Decimals) -> Decimals:
        return np.array([coefficients[0].ln(), *coefficients[1:]])

    @precise
    def coefficients_in_y(self, on_scale: Decimals) -> Decimals:
        return np.array([max(on_scale[0], _LEAST_EXPONENT).exp(), *on_scale[1:]])

    @precise
    def errors_in_y(self, on_scale: Decimals, coefficients: Decimals) -> Decimals:
        return np.array([on_scale[0] * coefficients[0], *on_scale[1:]])

    @precise
    def log_r2(self, anova: Anova) -> Decimal:
        return 1 - anova.sse / anova.total.sum_of_squares


Y_SCALE, LOG_SCALE = Scale(), LogScale()
