"""Functions that give one value."""

from typing import Annotated

from ..cells.block import Block
from ..cells.options import read_word
from ..cells.values import Cell, CellError, Result, figure_cell
from ..core.errors import DIV0, NA, VALUE, LsqError
from ..core.inference.statistics import STATISTICS, statistic
from ..core.models.equations import ALL_DIGITS
from ..core.textbook.worked import proposed_line_sse
from .declaration import worksheet_function
from .examples import BLOCK, X, Y
from .parameters import Analysed, Paired, Points, cells, number


@worksheet_function(BLOCK)
def slope(analysis: Paired) -> Result:
    """The slope b of the least-squares line, or the b of a curve."""
    if len(slopes := analysis.fit.slopes) > 1:
        raise LsqError(VALUE, f"This fit has {len(slopes)} slopes, and not one: use LSQ_FIT.")
    return figure_cell(slopes[0])


@worksheet_function(Y, X)
def intercept(analysis: Paired) -> Result:
    """The intercept a of the least-squares line, or the a of a curve."""
    return figure_cell(analysis.fit.intercept)


@worksheet_function(BLOCK)
def sse(analysis: Analysed) -> Result:
    """The sum of squared errors, in y's own units whatever the model."""
    return figure_cell(analysis.fit.sse)


@worksheet_function(BLOCK, "exp")
def rsq(analysis: Paired) -> Result:
    """R², the share of the variation in y that the fit explains."""
    return figure_cell(statistic(analysis.fit, "r2"))


@worksheet_function("se", BLOCK)
def stat(
    names: Annotated[Block, cells("name", f"One of {', '.join(STATISTICS)}. Or a range of them.")],
    analysis: Paired,
) -> Result:
    """A statistic of the fit, by name. A range of names gives a range of results."""

    def named(name: Cell) -> Cell:
        if isinstance(name, CellError):
            return name
        return figure_cell(statistic(analysis.fit, read_word(name, STATISTICS, "statistic")))

    def in_table(name: Cell) -> Cell:
        try:
            return CellError(NA, "There is no name here.") if name is None else named(name)
        except LsqError as error:
            return CellError(NA if error.code == DIV0 else error.code, error.message)

    height, width = names.shape
    if (height, width) == (1, 1):
        return named(names.cell(0, 0))
    return [[in_table(names.cell(i, j)) for j in range(width)] for i in range(height)]


@worksheet_function(BLOCK, "exp")
def equation(analysis: Analysed) -> Result:
    """The fit as text, with enough digits that typing it into a cell reproduces it."""
    return "y = " + analysis.fit.write_equation(ALL_DIGITS)


@worksheet_function(4, 8, BLOCK)
def line_sse(
    slope: Annotated[float, number("slope", "The slope of the line to try.")],
    intercept: Annotated[float, number("intercept", "The intercept of the line to try.")],
    points: Points,
) -> Result:
    """The sum of squared errors of any line that you propose."""
    if not points.n:
        raise LsqError(DIV0, "The data has no row of numbers.")
    return figure_cell(proposed_line_sse(points, slope, intercept))
