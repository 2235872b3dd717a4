"""Functions that apply a fit to new points."""

from typing import Annotated

import numpy as np

from ..cells.block import Block
from ..cells.new_points import NewPoints, read_new_points
from ..cells.observations import observe
from ..cells.orientation import Variables
from ..cells.values import NOT_AVAILABLE, CellError, Result, number_grid
from ..core.errors import NUM
from ..core.inference.intervals import calibration, intervals
from .declaration import worksheet_function
from .examples import BLOCK
from .parameters import Analysed, Analysis, Level, Line, Paired, cells, word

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
    grid = number_grid(analysis.fit.predict(points.x).reshape(points.shape))
    for index, cell in points.stand_ins.items():
        row, column = divmod(index, points.shape[1])
        grid[row][column] = cell
    return grid[0][0] if points.shape == (1, 1) else grid


@worksheet_function(7, BLOCK)
def interval(new_x: NewX, analysis: Analysed, level: Level, kind: Annotated[str, _KIND]) -> Result:
    """For each new x: the fit, its lower and upper bounds, and TRUE if x is outside the data."""
    points, fit = _points(new_x, analysis), analysis.fit
    figures = np.column_stack(intervals(fit, points.x, level, of_mean=kind == "mean"))
    figures[np.isnan(figures[:, 0])] = np.inf  # out of range, and not undefined
    rows, outside = number_grid(figures, NOT_AVAILABLE), np.zeros(len(figures), bool)
    for new, known in zip(points.x, fit.sample.x, strict=True):
        outside |= (new < known.min()) | (new > known.max())
    for row, is_outside in zip(rows, outside.tolist(), strict=True):
        row.append(is_outside)
    return points.with_stand_ins(rows)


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
    return readings.with_stand_ins(number_grid(figures, NOT_AVAILABLE))
