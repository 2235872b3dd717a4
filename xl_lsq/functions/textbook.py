"""Textbook arithmetic: the worked table, a line from its sums, and Ax = b."""

from typing import Annotated

import numpy as np

from ..cells.block import Block
from ..cells.error_cells import refuse_errors
from ..cells.observations import Observations, observe
from ..cells.orientation import Variables
from ..cells.time.period_numbers import PeriodNumbers
from ..cells.values import (
    Result,
    figure_cell,
    figure_grid,
    number_array,
)
from ..core.errors import DIV0, NA, VALUE, LsqError, counted
from ..core.textbook.systems import System
from ..core.textbook.worked import (
    FORMS,
    line_from_statistics,
    line_from_sums,
    proposed_line_sse,
    worked_columns,
    worked_fit,
)
from .declaration import worksheet_function
from .examples import BLOCK, Ref, Y
from .findings import findings
from .parameters import (
    Analysis,
    Observed,
    Points,
    cells,
    number,
    with_one_x,
    word,
)

_FORM = word(
    "form",
    '"basic" (the default), "full" to add y², ŷ and the residual, "centred", "periods" to count '
    'time as 1, 2, 3…, or a curve: "quadratic", "exp" or "power".',
    *FORMS,
)
_OUTPUT = word(
    "output",
    '"solution" (the default), "projection", "residual", "distance", "rank", '
    'or "steps" for [AᵀA, Aᵀb] above its reduced form.',
    *("solution", "projection", "residual", "distance", "rank", "steps"),
)


def _worked(data: Observations, form: str) -> Analysis:
    if form == "periods":
        periods = PeriodNumbers.of(data)
        return Analysis(periods.data, worked_fit(periods.sample, form))
    return Analysis(data, worked_fit(with_one_x(data.sample), form))


@worksheet_function(BLOCK, explain=lambda *parameters: findings(_worked(*parameters)))
def table(data: Observed, form: Annotated[str, _FORM]) -> Result:
    """The worked table of a line or curve: x, y, xy, x² and residual², then a row of sums."""
    headings, columns, sums = worked_columns(_worked(data, form).fit, form)
    return number_array(np.vstack([np.column_stack(columns), sums])).under(headings)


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


@worksheet_function(5, 10, 10, 37, 30)
def from_sums(
    n: Annotated[float, number("n", "The number of points.")],
    sum_x: Annotated[float, number("sum_x", "Σx.")],
    sum_y: Annotated[float, number("sum_y", "Σy.")],
    sum_xy: Annotated[float, number("sum_xy", "Σxy.")],
    sum_x2: Annotated[float, number("sum_x2", "Σx².")],
) -> Result:
    """The intercept and slope of a line, from its sums alone."""
    return figure_grid([line_from_sums(n, sum_x, sum_y, sum_xy, sum_x2)])


@worksheet_function(100, 20, 60, 5, -0.5)
def from_stats(
    mean_x: Annotated[float, number("mean_x", "The mean of x.")],
    mean_y: Annotated[float, number("mean_y", "The mean of y.")],
    sd_x: Annotated[float, number("sd_x", "The standard deviation of x.")],
    sd_y: Annotated[float, number("sd_y", "The standard deviation of y.")],
    r: Annotated[float, number("r", "The correlation of x and y.")],
) -> Result:
    """The intercept and slope of a line, from summary statistics alone."""
    return figure_grid([line_from_statistics(mean_x, mean_y, sd_x, sd_y, r)])


@worksheet_function(Ref("C2:D7"), Y)
def solve(
    a: Annotated[Block, cells("A", "The matrix.")],
    b: Annotated[Block, cells("b", "A column with an entry for each row of A.")],
    output: Annotated[str, _OUTPUT],
) -> Result:
    """The least-squares x of Ax = b as a column, and the shortest if there are many."""
    refuse_errors([a, b])
    if min(b.shape) > 1:
        raise LsqError(VALUE, "b must be one column.")
    b = b if b.shape[1] == 1 else b.transposed()
    if a.shape[0] != b.shape[0]:
        raise LsqError(NA, f"A has {counted(a.shape[0], 'row')}, and b has {b.shape[0]:,}.")
    data = observe(Variables(b, a, None), time="never")
    if not data.sample.n:
        raise LsqError(DIV0, "No row of A and b is all numbers.")
    system = System(data.sample)
    if output in ("projection", "residual"):
        values = system.projection() if output == "projection" else system.residuals()
        return data.row_for_row([output.capitalize()], number_array(values[:, None]))
    if output in ("distance", "rank"):
        return figure_cell(system.distance) if output == "distance" else float(system.rank)
    return figure_grid(system.steps() if output == "steps" else system.shortest()[:, None])
