"""Functions that give a table under a header row."""

import numpy as np

from ..cells.values import Result, figure_cell, number_grid
from ..core.fit import fit
from ..core.inference import COEFFICIENT_COLUMNS, coefficient_table
from ..core.models import LINEAR
from ..core.worked import HEADINGS, worked_columns
from .declaration import worksheet_function
from .examples import BLOCK
from .parameters import Fitted, Level, Points


@worksheet_function(BLOCK)
def table(points: Points) -> Result:
    """The worked table of a straight line: x, y, xy, x² and residual², then a row of sums."""
    columns, sums = worked_columns(fit(points, LINEAR))
    return [[*HEADINGS], *number_grid(np.vstack([np.column_stack(columns), sums]))]


@worksheet_function(BLOCK)
def coef(fit: Fitted, level: Level) -> Result:
    """Each coefficient with its standard error, t, p and confidence interval."""
    rows = zip(fit.names, coefficient_table(fit, level), strict=True)
    return [["Term", *COEFFICIENT_COLUMNS], *([name, *map(figure_cell, row)] for name, row in rows)]
