"""The arithmetic of a straight line, as a textbook sets it out."""

import math
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from . import doubled
from .fit import Fit
from .moments import sum_of_squares
from .precision import Floats, to_float
from .sample import Sample

HEADINGS = ("x", "y", "xy", "x²", "residual²")


class WorkedColumns(NamedTuple):
    """A figure that is too large or too small for a double is NaN."""

    columns: list[Floats]
    sums: list[float]


def worked_columns(line: Fit) -> WorkedColumns:
    x, y = line.sample.x[0], line.sample.y
    columns = [x, y, _product(x, y), _product(x, x), _product(line.residuals, line.residuals)]
    return WorkedColumns(columns, [*map(_total, columns[:-1]), to_float(line.sse)])


def proposed_line_sse(sample: Sample, slope: float, intercept: float) -> Decimal:
    with np.errstate(all="ignore"):
        shifted = doubled.two_sum(sample.y, -intercept)
        high, low = doubled.add(shifted, doubled.two_product(-slope, sample.x[0]))
        return sum_of_squares(high + low)


def _product(a: Floats, b: Floats) -> Floats:
    with np.errstate(all="ignore"):
        product = a * b
    underflowed = (np.abs(product) < np.finfo(float).tiny) & (a != 0) & (b != 0)
    return np.where(underflowed | np.isinf(product), np.nan, product)


def _total(column: Floats) -> float:
    try:
        return math.fsum(column.tolist())
    except OverflowError:
        return math.nan
