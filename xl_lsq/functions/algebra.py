"""Least squares as linear algebra."""

from typing import Annotated

from ..cells.block import Block
from ..cells.error_cells import refuse_errors
from ..cells.observations import observe
from ..cells.orientation import Variables
from ..cells.values import Result, figure_cell, figure_grid, number_array
from ..core.errors import DIV0, NA, VALUE, LsqError, counted
from ..core.textbook.systems import System
from .declaration import worksheet_function
from .examples import Ref, Y
from .parameters import cells, word

_OUTPUT = word(
    "output",
    '"solution" (the default), "projection", "residual", "distance", "rank", '
    'or "steps" for [AᵀA, Aᵀb] above its reduced form.',
    *("solution", "projection", "residual", "distance", "rank", "steps"),
)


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
