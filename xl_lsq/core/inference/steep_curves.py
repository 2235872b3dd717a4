"""Exponentials and powers, whose steep ends would pass for breaks and outliers."""

import numpy as np

from ..models.fit import Fit, attempt
from ..models.linear import EXP, POWER, polynomial
from ..solver.sample import Sample
from . import influence
from .residuals import Residuals, is_perfect

_PATTERNED = 0.01


def flags_on_a_log_scale(sample: Sample) -> influence.Flags | None:
    """Those of a line in ln y, if it leaves no pattern and is likelier than a cubic in y."""
    if len(sample.x) > 1 or sample.weights is not None or not (line := _log_line(sample)):
        return None
    flags = influence.flags(line)
    rest = sample.keeping(np.flatnonzero(~flags.is_outlier))
    line, cubic = _log_line(rest), attempt(polynomial(3), rest)
    if not line or not isinstance(cubic, Fit):
        return None
    # Times y's geometric mean, residuals of ln y compare with those of y (Box and Cox).
    if not float(line.curve.anova.sse.sqrt()) * np.exp(np.log(rest.y).mean()) < cubic.sse.sqrt():
        return None
    return flags if is_perfect(line) or Residuals.of(line).autocorrelation_p > _PATTERNED else None


def _log_line(sample: Sample) -> Fit | None:
    lines = [line for model in (EXP, POWER) if isinstance(line := attempt(model, sample), Fit)]
    return min(lines, key=lambda line: line.curve.anova.sse, default=None)
