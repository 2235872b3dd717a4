"""Every LSQ_ function, declared once, and the one path by which all hosts call them."""

from typing import Any

from ..cells.values import Cell, CellError, Grid
from ..core.errors import quoted
from . import (
    algebra,
    check,
    choosing,
    coefficients,
    figures,
    forecasts,
    learning,
    markets,
    predictions,
    tables,
    trends,
)
from .declaration import Function

FUNCTIONS = {
    function.name: function
    for family in (
        figures,
        coefficients,
        predictions,
        tables,
        check,
        choosing,
        forecasts,
        trends,
        markets,
        algebra,
        learning,
    )
    for function in vars(family).values()
    if isinstance(function, Function)
}


def evaluate(name: str, *arguments: Any) -> Cell | Grid:
    """Call a worksheet function as a cell would.

    A range is a list of rows, and None is a blank or an omitted argument. The result is one
    value or a list of rows. A failure is returned as a `CellError`, and never raised.
    """
    function = FUNCTIONS.get(name.upper())
    if function is None:
        return CellError("#NAME?", f"There is no function {quoted(name)}.")
    return function(*arguments)
