"""Means and sums of squares of the data as it was given, whatever the model."""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from ..arithmetic.blocks import row_blocks
from ..arithmetic.decimals import UNDEFINED, ZERO, Floats, precise
from ..arithmetic.double_double import DOUBLE_DOUBLE_ROUNDING
from .design import Design
from .sample import Sample
from .scaling import plain_axis, scale_to_one
from .terms import Columns
from .work import pay_for_moments

MAD_OF_NORMAL = 0.6744897501960817  # the median absolute deviation of a standard normal
_CLEAR_OF_ROUNDING = 2**55


@dataclass(frozen=True)
class Moments:
    """Weighted where the sample is. The figures for x are NaN where there are several."""

    mean_x: Decimal
    mean_y: Decimal
    ssxx: Decimal
    ssxy: Decimal
    ssyy: Decimal


@precise
def moments(sample: Sample) -> Moments:
    pay_for_moments(sample.n)
    x_axis, y_axis = plain_axis(sample.spans[0]), plain_axis(sample.spans[-1])
    design = Design(sample.with_x(sample.x[:1]), Columns((x_axis,)), y_axis)
    sums, _ = design.cross_products(slices=3)
    axes, total_weight = {1: x_axis, 2: y_axis}, sums[0, 0]

    def cleaned(value: Decimal, i: int, j: int) -> Decimal:
        """Zero, if it is within the rounding of the sum that it came from."""
        return (
            value if value * value > DOUBLE_DOUBLE_ROUNDING**2 * sums[i, i] * sums[j, j] else ZERO
        )

    def mean(j: int) -> Decimal:
        working: Decimal = cleaned(sums[0, j], 0, j) / total_weight
        return axes[j].origin + axes[j].unit * working

    def centred(i: int, j: int) -> Decimal:
        working = cleaned(sums[i, j] - sums[0, i] * sums[0, j] / total_weight, i, j)
        return working * axes[i].unit * axes[j].unit / Decimal(design.weight_scale)

    if len(sample.x) > 1:
        return Moments(UNDEFINED, mean(2), UNDEFINED, UNDEFINED, centred(2, 2))
    return Moments(mean(1), mean(2), centred(1, 1), centred(1, 2), centred(2, 2))


@precise
def spread_of_y(sample: Sample) -> Decimal:
    """`ssyy` alone, which nearly always takes one slice of y, and none of x."""
    axis = plain_axis(sample.spans[-1])
    design = Design(sample.with_x(sample.x[:0]), Columns(()), axis)
    sums, accuracy = design.cross_products(slices=1)
    working: Decimal = sums[1, 1] - sums[0, 1] ** 2 / sums[0, 0]
    if working <= (accuracy + DOUBLE_DOUBLE_ROUNDING) * _CLEAR_OF_ROUNDING * sums[1, 1]:
        return moments(sample).ssyy
    return working * axis.unit**2 / Decimal(design.weight_scale)


@precise
def means(sample: Sample) -> tuple[Decimal, ...]:
    """The weighted mean of each x."""
    return tuple(moments(sample.with_x(values[None])).mean_x for values in sample.x)


@precise
def sum_of_squares(values: Floats, weights: Floats | None = None) -> Decimal:
    """Σw·v², safe from overflow. Infinite if a value has already overflowed."""
    if not np.isfinite(largest := float(np.maximum(values.max(initial=0), -values.min(initial=0)))):
        return Decimal("Infinity")
    scale, weight_scale = (
        scale_to_one(largest),
        1.0 if weights is None else scale_to_one(weights.max()),
    )
    total = math.fsum(
        (
            np.square(values[rows] * scale)
            * (1 if weights is None else weights[rows] * weight_scale)
        ).sum()
        for rows in row_blocks(len(values), 1)
    )
    return Decimal(total) / Decimal(scale) ** 2 / Decimal(weight_scale)


@precise
def deviance(sse: Decimal, sample: Sample) -> float:
    """−2 times the log-likelihood of a least-squares fit, under normal errors."""
    log_weights = 0.0 if sample.weights is None else float(np.log(sample.weights).sum())
    return sample.n * (float((sse / sample.n).ln()) + math.log(math.tau) + 1) - log_weights
