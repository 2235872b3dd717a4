"""Predictions: a fit at new x with its intervals, and x from a new y."""

from typing import Annotated

import numpy as np

from ..cells.block import Block
from ..cells.new_points import NewPoints, read_new_points
from ..cells.observations import observe
from ..cells.orientation import Variables
from ..cells.values import NOT_AVAILABLE, OUT_OF_RANGE, CellError, Result, number_array
from ..cells.weights import read_new_weights
from ..core.errors import NUM
from ..core.inference.intervals import calibration, intervals
from .declaration import worksheet_function
from .examples import BLOCK
from .parameters import Analysed, Analysis, Level, Line, NewWeight, Paired, cells, word

NewX = Annotated[
    Block, cells("new_x", "The x values to predict at, with a column for each column of x.")
]
_KIND = word(
    "kind",
    '"prediction" (the default) bounds one new y, and "mean" their mean.',
    "prediction",
    "mean",
)


def _points(new_x: Block, analysis: Analysis) -> NewPoints:
    points = read_new_points(new_x, analysis.data)
    name, floor = analysis.fit.model_name, analysis.fit.curve.x_floor
    outside = CellError(NUM, f"The {name} model needs x above {floor:g}.")
    for index in np.nonzero(points.x <= floor)[1].tolist():
        points.stand_ins.setdefault(index, outside)
    return points


@worksheet_function(7, BLOCK)
def predict(new_x: NewX, analysis: Paired) -> Result:
    """The fitted y at each new x, in the shape of new_x."""
    points = _points(new_x, analysis)
    fitted = number_array(analysis.fit.predict(points.x).reshape(points.shape))
    fitted.put_each(points.stand_ins, width=points.shape[1])
    return fitted.rows()[0][0] if points.shape == (1, 1) else fitted


@worksheet_function(7, BLOCK)
def interval(
    new_x: NewX,
    analysis: Analysed,
    level: Level,
    kind: Annotated[str, _KIND],
    new_weight: NewWeight,
) -> Result:
    """For each new x: the fit, its lower and upper bounds, and TRUE if x is outside the data."""
    points, fit = _points(new_x, analysis), analysis.fit
    is_outside = np.zeros(points.x.shape[1], bool)
    for new, known in zip(points.x, fit.sample.x, strict=True):
        is_outside |= (new < known.min()) | (new > known.max())
    if kind == "mean":
        bands = intervals(fit, points.x, level, np.inf)
    else:
        weights = read_new_weights(new_weight, fit.sample, points.x, fit.predict(points.x))
        bands = intervals(fit, points.x, level, weights)
    rows = number_array(np.column_stack([*bands, is_outside]), NOT_AVAILABLE)
    rows.put(OUT_OF_RANGE, np.isnan(bands[0]))
    rows.put(False, np.s_[:, -1]).put(True, np.s_[is_outside, -1])
    return rows.put_each(points.stand_ins)


@worksheet_function(25, BLOCK)
def inverse(
    new_y: Annotated[Block, cells("new_y", "The readings whose x is wanted.")],
    analysis: Line,
    level: Level,
) -> Result:
    """Calibration: a row for each new y, with the x that gives it and that x's bounds."""
    line, points = analysis.fit, analysis.fit.sample
    # Readings follow the rules for new x, as if y were the one x column.
    as_x = Block(points.y[:, None])
    readings = read_new_points(
        new_y, observe(Variables(as_x, as_x, None), labels=["x", points.y_name], time="never")
    )
    figures = np.column_stack(calibration(line, readings.x[0], level))
    return number_array(figures, NOT_AVAILABLE).put_each(readings.stand_ins)
