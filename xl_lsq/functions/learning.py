"""Learning by small steps: gradient descent, LMS and the adaptive filter."""

from typing import Annotated

import numpy as np

from ..cells.block import Block
from ..cells.limits import refuse_too_large
from ..cells.observations import read_ranges
from ..cells.options import read_rate
from ..cells.values import Result, number_array
from ..core.errors import DIV0, VALUE, LsqError
from ..core.solver.sample import MAX_TERMS
from ..core.textbook import learning
from .declaration import Argument, Reader, worksheet_function
from .examples import BLOCK, X, Y
from .parameters import Observed, cells, count, word

_RATE = Argument("rate", "The step size. Left out, one that converges is chosen.", is_optional=True)
Rate = Annotated[float | None, Reader((_RATE,), read_rate)]
Method = Annotated[
    str,
    word("method", '"lms" (the default), or "nlms" to divide each step by |x|².', "lms", "nlms"),
]
_STEPS = count(
    "steps",
    "How many to take: 100 by default, or until it converges if rate is left out.",
    0,
    learning.MAX_STEPS,
    is_optional=True,
)
_PASSES = count(
    "passes",
    "How often to go through the data: once by default, or a million times if rate is left out.",
    1,
    learning.MAX_PASSES,
    is_optional=True,
)


@worksheet_function(BLOCK, None, 0.05, 3)
def gd(data: Observed, rate: Rate, steps: Annotated[int | None, _STEPS]) -> Result:
    """Gradient descent from zero, w += rate·mean(e·x), with a row for each step."""
    refuse_too_large(steps or 0, len(data.sample.x) + 3)
    path = learning.gradient_descent(data.sample, rate, steps)
    rows = number_array(np.column_stack([np.arange(len(path)), path]))
    return rows.under(["Step", "SSE/n", "Intercept", *data.sample.names])


@worksheet_function(BLOCK, None, 0.01)
def lms(
    data: Observed, rate: Rate, passes: Annotated[int | None, _PASSES], method: Method
) -> Result:
    """Coefficients by the row-by-row update from zero, w += rate·e·x."""
    return number_array(
        learning.least_mean_squares(data.sample, rate, passes, method == "nlms")[None]
    )


@worksheet_function(X, Y, 2, 0.02)
def filter(
    signal: Annotated[Block, cells("input", "One column: the signal that the filter reads.")],
    desired: Annotated[Block, cells("desired", "One column: what the filter should give.")],
    taps: Annotated[int, count("taps", "How many samples it reads at a time.", 1, MAX_TERMS)],
    rate: Rate,
    method: Method,
) -> Result:
    """The Widrow–Hoff adaptive filter: each row's output, error and new weights."""
    data = read_ranges(desired, signal, time="never")
    every_row = data.every_row
    if len(every_row.x) > 1:
        raise LsqError(VALUE, "input must be one column of numbers.")
    if not every_row.n:
        raise LsqError(DIV0, "input has a header, but no samples.")
    refuse_too_large(every_row.n, taps + 2)
    is_whole, figures = learning.adaptive_filter(
        every_row.x[0], every_row.y, taps, rate, method == "nlms"
    )
    used = data._replace(sample=every_row.keeping(np.flatnonzero(is_whole)))
    headings = ["Output", "Error", *(f"w{lag}" for lag in range(taps))]
    return used.row_for_row(headings, number_array(figures))
