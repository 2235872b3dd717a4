"""A short line by the textbook's formulas, which are quicker than an elimination.

The result stands only where the sums are plainly good enough. The solver takes any other line.
"""

from decimal import Decimal
from typing import NamedTuple

from ..arithmetic.cross_products import FEW_FIGURES, line_sums
from ..arithmetic.double_double import DOUBLE_DOUBLE_ROUNDING
from . import rank
from .design import Design
from .error_bounds import Figures, are_plainly_small
from .terms import Columns


class Line(NamedTuple):
    figures: Figures
    working: list[Decimal]
    sst: Decimal


def plain_line(design: Design) -> Line | None:
    """For a few rows of one x and a constant, with nothing scaled or weighted."""
    sample, terms, y_axis = design.sample, design.terms, design.response
    if not isinstance(terms, Columns) or len(terms.axes) != 1 or terms.about:
        return None
    [x_axis], n = terms.axes, len(sample.y)
    if x_axis.scale != 1 or y_axis.scale != 1 or 3 * n > FEW_FIGURES:
        return None
    if sample.weights is not None or not design.has_constant:
        return None
    sum_x, sum_y, sum_xx, sum_xy, sum_yy, accuracy = line_sums(
        x_axis.place(sample.x[0]), y_axis.place(sample.y), (x_axis.rms_bound, y_axis.rms_bound)
    )
    mean_x, mean_y = sum_x / n, sum_y / n
    ssxx, ssxy, ssyy = sum_xx - sum_x * mean_x, sum_xy - sum_x * mean_y, sum_yy - sum_y * mean_y
    square = 2 * (sum_xx + n * Decimal(shift * shift)) if (shift := x_axis.shift) else sum_xx
    if not rank.is_plainly_independent(ssxx, ssxx, square):
        return None
    slope, origin = ssxy / ssxx, x_axis.origin
    constant, given_mean = mean_y - slope * mean_x, mean_x + origin
    figures = Figures(
        [constant + y_axis.origin - slope * origin, slope],
        [(ssxx / n + given_mean * given_mean) / ssxx, 1 / ssxx],
        ssyy - slope * ssxy,
    )
    condition = 4 * sum_xx / ssxx
    if are_plainly_small(figures, sum_yy, (accuracy + DOUBLE_DOUBLE_ROUNDING) * condition):
        return Line(figures, [constant, slope], ssyy)
    return None
