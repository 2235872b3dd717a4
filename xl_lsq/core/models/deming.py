"""Deming regression: a line for data with errors in x as well as y."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from ..arithmetic.decimals import precise
from ..errors import DIV0, LsqError
from ..solver.sample import Sample
from .fit import Fit
from .linear import least_squares_line


@dataclass(frozen=True)
class Deming:
    name: str
    ratio: float = 1.0  # y's error variance over x's

    @precise
    def fit(self, sample: Sample) -> Fit:
        start = least_squares_line(sample, self)
        m, ratio = start.moments, Decimal(self.ratio)
        excess = m.ssyy - ratio * m.ssxx
        root = (excess * excess + 4 * ratio * m.ssxy * m.ssxy).sqrt()
        if not m.ssxy and excess >= 0:
            raise LsqError(DIV0, f"x and y are uncorrelated, so the {self.name} line has no slope.")
        # Two forms of one root of a quadratic, each used where it does not cancel.
        slope = (
            (excess + root) / (2 * m.ssxy) if excess > 0 else 2 * ratio * m.ssxy / (root - excess)
        )
        line = start.with_coefficients(np.array([m.mean_y - slope * m.mean_x, slope]))
        return Fit.without_inference(self.name, line)
