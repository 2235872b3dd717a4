"""The algebraic least-squares ellipse, x² + B·y² + C·xy + D·x + E·y + F = 0."""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from ..arithmetic.decimals import Decimals, precise
from ..errors import DIV0, NUM, LsqError
from ..solver.sample import Sample
from ..solver.scaling import median_axis
from .linear import LINEAR


@precise
def fit_ellipse(points: Sample) -> Decimals:
    if points.n < 5:
        raise LsqError(DIV0, f"An ellipse needs at least 5 points, and the data has {points.n}.")
    # The fit is the same about any centre, and this one keeps the squares from cancelling.
    x_axis, y_axis = median_axis(points.x[0]), median_axis(points.y)
    u, v = x_axis.place(points.x[0]), y_axis.place(points.y)
    fit = LINEAR.fit(replace(points.with_x(np.array([u, v, v * v, u * v])), y=-u * u))
    f, d, e, b, c = fit.coefficients
    discriminant = 4 * b - c * c
    is_real = discriminant * f - b * d * d - e * e + c * d * e < 0
    if not (discriminant > Decimal("1e-12") * (1 + abs(b)) and is_real):
        raise LsqError(NUM, "The curve that fits these points best is not an ellipse.")
    unit, ratio, p, q = x_axis.unit, x_axis.unit / y_axis.unit, x_axis.origin, y_axis.origin
    b, c, d, e, f = b * ratio**2, c * ratio, d * unit, e * unit * ratio, f * unit**2
    constant = f + p * p + b * q * q + c * p * q - d * p - e * q
    return np.array([b, c, d - 2 * p - c * q, e - 2 * b * q - c * p, constant])
