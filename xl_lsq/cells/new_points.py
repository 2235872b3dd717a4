"""Reading the x values to predict at, which follow the same rules as the data."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.arithmetic.decimals import Floats
from ..core.errors import NA, VALUE, LsqError, counted, quoted
from ..core.series.calendar import is_modern_date, is_year
from ..core.series.timeline import on_the_calendar
from ..core.solver.sample import WITHIN_THE_DATA
from .block import Block
from .observations import Observations
from .parsing.text import Kind
from .predictors import Predictor, variables_of
from .time.axis import DATES, is_no_serial
from .time.label_axis import LabelAxis
from .time.stamps import may_be_stamps, read_stamps
from .values import Cell, CellError

_GAP = CellError(NA, "There is no x to predict at.")


class NewPoints(NamedTuple):
    x: Floats  # a row for each variable, and a column for each point
    shape: tuple[int, int]  # how the points' results are laid out
    stand_ins: dict[int, Cell]  # what to show instead, for each point that has no x


def read_new_points(new_x: Block, data: Observations) -> NewPoints:
    width = len(data.predictors)
    if width == 1:
        shape, points = new_x.shape, new_x.rearranged(lambda array: array.reshape(-1, 1))
    elif new_x.shape[0] == width and (data.variables.runs_across or new_x.shape[1] == 1):
        shape, points = (1, new_x.shape[1]), new_x.transposed()
    elif new_x.shape[1] == width:
        shape, points = (new_x.shape[0], 1), new_x
    else:
        raise LsqError(VALUE, f"new_x needs {counted(width, 'column')}, as x has.")
    pairs = enumerate(zip(data.predictors, data.sample.columns(), strict=True))
    predictors = [_widened(p, data.sample.x[own[0]], points[:, j : j + 1]) for j, (p, own) in pairs]
    x = np.ascontiguousarray(variables_of(predictors, points))  # numpy is slow on strided data
    if not len(missing := np.flatnonzero(np.isnan(x).any(axis=0))):
        return NewPoints(x, shape, {})
    is_unread = [np.isnan(x[own[0], missing]) for own in data.sample.columns()]
    stand_ins = dict(
        zip(missing.tolist(), _stand_ins(points[missing], is_unread, predictors), strict=True)
    )
    if 0 in stand_ins and all(
        str(points.cell(0, j)).strip() == p.name for j, p in enumerate(predictors)
    ):
        stand_ins[0] = data.sample.y_name
    return NewPoints(x, shape, stand_ins)


def _widened(predictor: Predictor, known: Floats, new: Block) -> Predictor:
    """Plain numbers may be time all the same: FY26 follows 2025, and 202501 follows 202412."""
    if predictor.axis or predictor.levels:
        return predictor
    has_text = new.marks is not None and new.marks[0].max() >= Kind.DATE_TEXT
    are_years = len(known) and is_year(known[0]) and is_year(known).all()
    if are_years and (has_text or (_is_a_run(known) and is_modern_date(new.numbers).any())):
        return replace(predictor, axis=LabelAxis.of_years())
    if len(known) > 2 and is_modern_date(known[0]) and is_no_serial(new.numbers).any():
        dates = np.unique(known)
        if len(dates) > 2 and is_modern_date(dates).all() and on_the_calendar(dates):
            return replace(predictor, axis=DATES)
    if may_be_stamps(known) and np.ptp(known // 100) == 0:
        stamps = read_stamps(known, WITHIN_THE_DATA, needs_time=True)
        return replace(predictor, axis=stamps and stamps.axis)
    return predictor


def _is_a_run(values: Floats) -> bool:
    return bool((np.diff(np.unique(values)) == 1).all())


def _stand_ins(
    points: Block, is_unread: list[NDArray[np.bool_]], predictors: list[Predictor]
) -> list[Cell]:
    """For points that have no x: the first error, or else the first cell that is no value."""
    found, kinds = np.full(points.shape[0], _GAP, object), points.kinds()
    is_fault = np.transpose(is_unread) & (kinds != Kind.BLANK) & (kinds != Kind.GAP)
    columns = np.argmax(is_fault + 2 * (kinds == Kind.ERROR), axis=1)
    for j, predictor in enumerate(predictors):
        if len(rows := np.flatnonzero(is_fault[:, j] & (columns == j))):
            [cells] = points[rows, j][None].rows()
            # By identity, since errors that differ only in their reasons are equal.
            _, firsts, codes = np.unique([*map(id, cells)], return_index=True, return_inverse=True)
            faults = (_fault(cells[k], predictor) for k in firsts.tolist())
            found[rows] = np.fromiter(faults, object)[codes]
    return [*found]


def _fault(cell: Cell, predictor: Predictor) -> CellError:
    if isinstance(cell, CellError):
        return cell
    shown = quoted(f"{cell:.15g}" if isinstance(cell, float) else str(cell))
    return CellError(VALUE, f"{shown} is not a value of {quoted(predictor.name)}.")
