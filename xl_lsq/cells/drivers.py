"""Reading a forecast's drivers: a row for each row of the data, and for each period ahead."""

import numpy as np
from numpy.typing import NDArray

from ..core.arithmetic.decimals import Floats
from ..core.errors import NA, NUM, VALUE, LsqError, counted, quoted
from ..core.series.forecasting.drivers import MOST_DRIVERS, Drivers
from .block import Block
from .limits import refuse_past
from .observations import Observations
from .parsing.text import Kind
from .time.series import TimeSeries

_MOST_CELLS = 10_000_000


def read_drivers(
    block: Block | None, data: Observations, series: TimeSeries, horizon: int
) -> Drivers | None:
    """They run in the data's order, so above data that is newest first come the periods ahead."""
    if block is None:
        return None
    turns = [block.transposed(), block][:: 1 if data.variables.runs_across else -1]
    table = max(turns, key=lambda turned: turned.shape[0] > series.sample.n)
    refuse_past(MOST_DRIVERS, table.shape[1], "drivers", "columns")
    refuse_past(_MOST_CELLS, table.numbers.size, "drivers", "cells")
    start = _header_end(table, data)
    past, ahead = _rows(table.shape[0] - start, data, series, horizon)
    values = _values(table, start + np.concatenate([past, ahead]))
    return Drivers(values[:, : len(past)], values[:, len(past) :])


def _header_end(table: Block, data: Observations) -> int:
    first_number = int(np.argmax(~np.isnan(table.numbers).all(axis=1)))
    if table.shape[0] == data.start + data.every_row.n and first_number >= data.start:
        return data.start
    worded = np.flatnonzero((table[:first_number].kinds() == Kind.WORD).any(axis=1))
    return int(worded[-1]) + 1 if len(worded) else 0


def _rows(
    height: int, data: Observations, series: TimeSeries, horizon: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Of the drivers: those beside the rows in use, and those for the periods ahead."""
    assert series.sample.kept is not None
    count, line, past = data.every_row.n, series.timeline, series.sample.kept
    x, subtotals = data.over_time().every_row.x[0], data.subtotals
    if is_newest_first := past[0] > past[-1]:
        x, past, subtotals = x[::-1], count - 1 - past, count - 1 - subtotals

    # Rows of the data that have an x but no y yet say which periods they are.
    dated = np.flatnonzero(x > series.sample.x[0, -1])
    steps = np.rint(line.steps_to(x[dated])).astype(np.intp)
    span = count if line.periods is None else int(line.periods[-1]) + 1
    if span > count and not len(dated) and height > count + horizon:
        if height != span + horizon or line.periods is None:
            raise LsqError(
                NA,
                f"The data skips periods, so drivers needs just {count + horizon:,} rows, to match "
                f"its rows, or {span + horizon:,}, to match its periods. It has {height:,}.",
            )
        past, subtotals = line.periods, subtotals[:0]
    following = np.setdiff1d(
        np.arange(max(past.max(), dated.max(initial=0)) + 1, height), subtotals
    )
    rows = dict(zip(steps.tolist(), dated.tolist(), strict=True))
    rows |= dict(enumerate(following[:horizon].tolist(), start=int(steps.max(initial=0)) + 1))
    ahead = np.array([rows.get(step, height) for step in range(1, horizon + 1)])
    if max(past.max(), ahead.max()) >= height:
        raise LsqError(
            NA,
            f"drivers needs a row for each row of the data and for each of the "
            f"{counted(horizon, 'period')} ahead. It has {counted(height, 'row')}.",
        )
    return (height - 1 - past, height - 1 - ahead) if is_newest_first else (past, ahead)


def _values(table: Block, rows: NDArray[np.intp]) -> Floats:
    """A blank is 0 in a column of events, which holds only 0 and 1."""
    used = table[rows]
    kinds, values = used.kinds(), used.numbers
    is_empty = np.isin(kinds, (Kind.BLANK, Kind.GAP))
    is_event = (is_empty | (values == 0) | (values == 1)).all(axis=0)
    values = np.where(is_empty & is_event, 0.0, values)
    for row, column in np.argwhere(~np.isfinite(values))[:1].tolist():
        place, cell = f"row {rows[row] + 1} of driver {column + 1}", used.cell(row, column)
        if kinds[row, column] == Kind.ERROR:
            raise LsqError(str(cell), f"There is a {cell} error in {place}.")
        if is_empty[row, column]:
            raise LsqError(NA, f"There is no value in {place}.")
        if isinstance(cell, float):
            raise LsqError(NUM, f"The number in {place} is infinite.")
        raise LsqError(
            VALUE, f"{quoted(str(cell))} in {place} is not a number. Mark an event with 1."
        )
    return values.T
