"""Every LSQ_ function, declared once, and the one path by which all hosts call them."""

from typing import Any

from ..cells.values import Cell, CellError, Grid
from ..core.errors import quoted
from . import (
    coefficients,
    comparisons,
    diagnostics,
    forecasts,
    learning,
    markets,
    predictions,
    statistics,
    textbook,
    trends,
)
from .declaration import Function

# Each module is a topic, and its first line, "Heading: summary.", heads it in the reference.
TOPICS = {
    topic: [function for function in vars(topic).values() if isinstance(function, Function)]
    for topic in (
        coefficients,
        statistics,
        predictions,
        diagnostics,
        comparisons,
        forecasts,
        trends,
        markets,
        textbook,
        learning,
    )
}
FUNCTIONS = {function.name: function for functions in TOPICS.values() for function in functions}


def evaluate(name: str, *arguments: Any) -> Cell | Grid:
    """Call a worksheet function as a cell would.

    A range is a list of rows, and None is a blank or an omitted argument. The result is one
    value or a list of rows. A failure is returned as a `CellError`, and never raised.
    """
    function = FUNCTIONS.get(name.upper())
    if function is None:
        return CellError("#NAME?", f"There is no function {quoted(name)}.")
    return function(*arguments)
