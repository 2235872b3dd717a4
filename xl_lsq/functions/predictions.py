"""Functions that apply a fit to new points."""

from typing import Annotated

import numpy as np

from ..cells.block import Block
from ..cells.new_points import read_new_points
from ..cells.values import CellError, Result, number_grid
from ..core.errors import NUM
from .declaration import worksheet_function
from .examples import BLOCK
from .parameters import Analysed, cells

_NEW_X = cells("new_x", "The x values to predict at, with a column for each column of x.")


@worksheet_function(6, BLOCK)
def predict(new_x: Annotated[Block, _NEW_X], analysis: Analysed) -> Result:
    """The fitted y at each new x, in the shape of new_x."""
    points = read_new_points(new_x, analysis.data)
    grid = number_grid(analysis.fit.predict(points.x).reshape(points.shape))
    stand_ins = points.stand_ins
    if (model := analysis.fit.model).logs_x:
        outside = CellError(NUM, f"The {model.name} model needs x above zero.")
        stand_ins = dict.fromkeys(np.nonzero(points.x <= 0)[1].tolist(), outside) | stand_ins
    for index, cell in stand_ins.items():
        row, column = divmod(index, points.shape[1])
        grid[row][column] = cell
    return grid[0][0] if points.shape == (1, 1) else grid
