"""The arithmetic of a straight line or a simple curve, as a textbook sets it out."""

import math
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ..arithmetic import double_double
from ..arithmetic.decimals import Floats, precise, to_float
from ..errors import DIV0, NUM, LsqError
from ..models.fit import Fit
from ..models.names import NAMED_MODELS
from ..solver.moments import sum_of_squares
from ..solver.sample import Sample

FORMS = {
    "basic": ("x", "y", "xy", "x²", "residual²"),
    "full": ("x", "y", "xy", "x²", "y²", "ŷ", "residual", "residual²"),
    "centred": ("x", "y", "x−x̄", "y−ȳ", "(x−x̄)(y−ȳ)", "(x−x̄)²", "residual²"),
    "periods": ("x", "y", "xy", "x²", "residual²"),
    "quadratic": ("x", "y", "xy", "x²", "x²y", "x³", "x⁴", "residual²"),
    "exp": ("x", "y", "ln y", "x·ln y", "x²", "residual²"),
    "power": ("x", "y", "ln x", "ln y", "ln x·ln y", "(ln x)²", "residual²"),
}
_CURVES = ("quadratic", "exp", "power")


class WorkedColumns(NamedTuple):
    """A figure that is too large or too small for a double is NaN."""

    headings: tuple[str, ...]
    columns: list[Floats]
    sums: list[float]


def worked_fit(sample: Sample, form: str) -> Fit:
    fit = NAMED_MODELS[form if form in _CURVES else "linear"].fit(sample)
    if fit.rank < len(fit.names):
        raise LsqError(DIV0, "A quadratic needs at least three different values of x.")
    return fit


def worked_columns(fit: Fit, form: str = "basic") -> WorkedColumns:
    x, y, residuals = fit.sample.x[0], fit.sample.y, fit.residuals
    columns = {"x": x, "y": y, "xy": _product(x, y), "x²": _product(x, x), "residual": residuals}
    columns["residual²"] = _product(residuals, residuals)
    # Where a sum is known exactly, adding up rounded figures could only spoil it.
    sums = {"residual²": to_float(fit.sse), "residual": 0.0, "x−x̄": 0.0, "y−ȳ": 0.0}
    if form == "full":
        columns |= {"y²": _product(y, y), "ŷ": fit.predict(fit.sample.x)}
    if form == "centred":
        m = fit.moments
        across, up = _deviations(x, m.mean_x), _deviations(y, m.mean_y)
        columns |= {"x−x̄": across, "y−ȳ": up, "(x−x̄)²": _product(across, across)}
        columns["(x−x̄)(y−ȳ)"] = _product(across, up)
        sums |= {"(x−x̄)²": to_float(m.ssxx), "(x−x̄)(y−ȳ)": to_float(m.ssxy)}
    if form == "quadratic":
        squares = columns["x²"]
        columns |= {"x²y": _product(squares, y), "x³": _product(squares, x)}
        columns["x⁴"] = _product(squares, squares)
    if form == "exp":
        columns |= {"ln y": (up := np.log(y)), "x·ln y": _product(x, up)}
    if form == "power":
        across, up = np.log(x), np.log(y)
        columns |= {"ln x": across, "ln y": up, "ln x·ln y": across * up, "(ln x)²": across**2}
    headings = FORMS[form]
    totals = [sums[name] if name in sums else _total(columns[name]) for name in headings]
    return WorkedColumns(headings, [columns[name] for name in headings], totals)


def _deviations(values: Floats, mean: Decimal) -> Floats:
    high, low = double_double.from_decimal(mean)
    with np.errstate(all="ignore"):
        differences: Floats = (values - high) - low
    return differences


@precise
def line_from_sums(n: float, *sums: float) -> tuple[Decimal, Decimal]:
    """The intercept and slope, from Σx, Σy, Σxy and Σx²."""
    count, (x, y, xy, xx) = Decimal(n), map(Decimal, sums)
    spread = count * xx - x * x
    if n < 2 or abs(spread) <= Decimal("1e-15") * x * x:
        raise LsqError(DIV0, "These sums are of fewer than two rows, or of an x that never varies.")
    if spread < 0:
        raise LsqError(NUM, "No data has these sums: n·Σx² is less than (Σx)².")
    slope = (count * xy - x * y) / spread
    return (y - slope * x) / count, slope


@precise
def line_from_statistics(*figures: float) -> tuple[Decimal, Decimal]:
    """The intercept and slope, from the means, the standard deviations and r."""
    mean_x, mean_y, sd_x, sd_y, r = map(Decimal, figures)
    if min(sd_x, sd_y) < 0 or abs(r) > 1:
        raise LsqError(NUM, "A standard deviation cannot be negative, and r lies from −1 to 1.")
    if not sd_x:
        raise LsqError(DIV0, "x never varies, so there is no slope.")
    slope = r * sd_y / sd_x
    return mean_y - slope * mean_x, slope


def proposed_line_sse(sample: Sample, slope: float, intercept: float) -> Decimal:
    with np.errstate(all="ignore"):
        shifted = double_double.two_sum(sample.y, -intercept)
        high, low = double_double.add(shifted, double_double.two_product(-slope, sample.x[0]))
        return sum_of_squares(high + low)


def _product(a: Floats, b: Floats) -> Floats:
    with np.errstate(all="ignore"):
        product = a * b
    underflowed = (np.abs(product) < np.finfo(float).tiny) & (a != 0) & (b != 0)
    return np.where(underflowed | np.isinf(product), np.nan, product)


def _total(column: Floats) -> float:
    try:
        return math.fsum(column.tolist())
    except (OverflowError, ValueError):
        return math.nan
