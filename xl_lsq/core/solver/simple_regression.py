"""A line from its sums by the textbook's formulas, which are quicker than an elimination.

The result stands only where the sums are plainly good enough. The solver takes any other line.
"""

from decimal import Decimal
from typing import NamedTuple

from ..arithmetic.decimals import Decimals
from ..arithmetic.double_double import DOUBLE_DOUBLE_ROUNDING
from . import rank
from .design import Design
from .error_bounds import Figures, are_plainly_small
from .terms import Columns


class Line(NamedTuple):
    figures: Figures
    working: list[Decimal]
    sst: Decimal


def plain_line(design: Design, sums: Decimals, accuracy: Decimal) -> Line | None:
    """For one x and a constant, with nothing scaled."""
    terms, y_axis = design.terms, design.response
    if len(sums) != 3 or not isinstance(terms, Columns) or terms.about or not design.has_constant:
        return None
    [x_axis] = terms.axes
    if x_axis.scale != 1 or y_axis.scale != 1 or design.sample.weights is not None:
        return None
    (n, sum_x, sum_y), (_, sum_xx, sum_xy), (_, _, sum_yy) = sums.tolist()
    mean_x, mean_y = sum_x / n, sum_y / n
    ssxx, ssxy, ssyy = sum_xx - sum_x * mean_x, sum_xy - sum_x * mean_y, sum_yy - sum_y * mean_y
    square = 2 * (sum_xx + n * Decimal(shift * shift)) if (shift := x_axis.shift) else sum_xx
    if not rank.is_plainly_independent(ssxx, ssxx, square):
        return None
    slope, origin = ssxy / ssxx, x_axis.origin
    constant, given_mean = mean_y - slope * mean_x, mean_x + origin
    figures = Figures(
        [constant + y_axis.origin - slope * origin, slope],
        [1 / n + given_mean * given_mean / ssxx, 1 / ssxx],
        ssyy - slope * ssxy,
    )
    condition = 4 * sum_xx / ssxx
    if are_plainly_small(figures, sum_yy, (accuracy + DOUBLE_DOUBLE_ROUNDING) * condition):
        return Line(figures, [constant, slope], ssyy)
    return None
