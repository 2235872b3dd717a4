"""Sentences about how the data was read."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..core.errors import counted, quoted
from ..core.solver.sample import Numbering
from .observations import Observations

_MOST_LISTED = 10


def listed(rows: NDArray[np.intp], numbering: Numbering) -> str:
    """Such as "rows 3, 5 of the data"."""
    numbers, noun, suffix = numbering
    some = ", ".join(str(numbers[row]) for row in rows[:_MOST_LISTED])
    more = f", and {len(rows) - _MOST_LISTED:,} more" if len(rows) > _MOST_LISTED else ""
    return f"{noun}{'s' if len(rows) > 1 else ''} {some}{suffix}{more}"


def dropped_rows(data: Observations) -> Iterator[str]:
    numbering = data.sample.numbering
    if len(data.subtotals):
        yield f"Left out the subtotals or totals in {listed(data.subtotals, numbering)}."
    for rows, reason in (
        (data.rows_with_gaps(), "a blank or a gap marker"),
        (data.rows_without_weight(), "a weight of zero"),
    ):
        if len(rows):
            count = counted(len(rows), numbering.noun)
            yield f"Dropped {count} with {reason}: {listed(rows, numbering)}."


def time_readings(data: Observations) -> Iterator[str]:
    """How each column of labels or stamps was turned into numbers."""
    columns = zip(data.predictors, data.sample.columns(), strict=True)
    for predictor, variables in columns:
        if (axis := predictor.axis) and data.sample.n:
            first = float(data.sample.x[variables[0]].min())
            counts = "is read as dates" if axis.is_dates else f"counts {axis.unit}s"
            start = f"{axis.name(first)} as {first:.15g}"
            yield f"{quoted(predictor.name)} {counts}, with {start}, so a slope is per {axis.unit}."
