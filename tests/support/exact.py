"""Least squares in exact rational arithmetic, sharing nothing with the code under test."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np


class Exact(NamedTuple):
    coefficients: list[Fraction]
    standard_errors: list[float]
    sse: Fraction
    residuals: list[Fraction]


def exact_fit(columns, y, weights=None, degree=1, constant=True):
    columns = [
        [Fraction(v) ** k for v in column] for column in columns for k in range(1, degree + 1)
    ]
    y = [Fraction(v) for v in y]
    weights = [1] * len(y) if weights is None else [Fraction(w) for w in weights]
    columns = [[Fraction(1)] * len(y)] * constant + columns
    size = len(columns)

    def dot(a, b):
        return sum(w * u * v for w, u, v in zip(weights, a, b, strict=True))

    rows = [
        [*(dot(a, b) for b in columns), dot(a, y), *(Fraction(i == j) for j in range(size))]
        for i, a in enumerate(columns)
    ]
    for i in range(size):
        rows[i] = [v / rows[i][i] for v in rows[i]]
        for k in set(range(size)) - {i}:
            rows[k] = [v - rows[k][i] * u for u, v in zip(rows[i], rows[k], strict=True)]
    coefficients = [row[size] for row in rows]
    residuals = [
        value - sum(b * column[i] for b, column in zip(coefficients, columns, strict=True))
        for i, value in enumerate(y)
    ]
    sse = dot(residuals, residuals)
    variance = sse / (len(y) - size) if len(y) > size else 0
    errors = [_root(variance * rows[i][size + 1 + i]) for i in range(size)]
    return Exact(coefficients, errors, sse, residuals)


def _root(value):
    value, scale = Fraction(value), 2**1200
    return math.isqrt(value.numerator * scale**2 // value.denominator) / scale


def digits(found, expected):
    """The fewest correct digits: relative, or absolute where the right value is zero."""
    found, expected = np.asarray(found, dtype=float), np.asarray(expected, dtype=float)
    error = np.max(np.abs(found - expected) / np.where(expected == 0, 1, np.abs(expected)))
    return max(0.0, -math.log10(max(error, 1e-16))) if np.isfinite(error) else 0.0
