"""Predictions: a fit at new x with its intervals, and x from a new y."""

from typing import Annotated

import numpy as np

from ..cells.block import Block
from ..cells.limits import refuse_past
from ..cells.new_points import NewPoints, read_new_points
from ..cells.observations import observe, read_ranges
from ..cells.orientation import Variables
from ..cells.values import (
    NOT_AVAILABLE,
    OUT_OF_RANGE,
    CellError,
    Result,
    number_array,
    number_columns,
)
from ..cells.weights import read_new_weights, read_weighting
from ..core.errors import NA, NUM
from ..core.inference.calibration import off_a_curve, off_a_line
from ..core.inference.intervals import intervals
from ..core.models.fit import Model, require_numbers, require_one_x
from ..core.models.linear import LINEAR
from ..core.solver.spans import tight_spans
from .declaration import worksheet_function
from .examples import BLOCK
from .findings import findings
from .parameters import (
    Analysed,
    Analysis,
    AnyModel,
    Data,
    Level,
    NewWeight,
    Paired,
    Ranges,
    Weights,
    cells,
    word,
)

MAX_NEW_FIGURES = 30_000_000
NewX = Annotated[
    Block, cells("new_x", "The x values to predict at, with a column for each column of x.")
]
_KIND = word(
    "kind",
    '"prediction" (the default) bounds one new y, and "mean" their mean.',
    "prediction",
    "mean",
)


def _points(new_x: Block, analysis: Analysis) -> NewPoints:
    count = new_x.numbers.size // len(analysis.data.predictors) * len(analysis.fit.names)
    refuse_past(MAX_NEW_FIGURES, count, "This prediction", "for new points times coefficients")
    points = read_new_points(new_x, analysis.data)
    name, floor = analysis.fit.model_name, analysis.fit.curve.x_floor
    outside = CellError(NUM, f"The {name} model needs x {'of at least' if floor else 'above'} 0.")
    for index in np.flatnonzero((points.x <= floor).any(axis=0)).tolist():
        points.stand_ins.setdefault(index, outside)
    return points


@worksheet_function(7, BLOCK)
def predict(new_x: NewX, analysis: Paired) -> Result:
    """The fitted y at each new x, in the shape of new_x."""
    points = _points(new_x, analysis)
    fitted = number_array(analysis.fit.predict(points.x).reshape(points.shape))
    fitted.put_each(points.stand_ins, width=points.shape[1])
    return fitted.rows()[0][0] if points.shape == (1, 1) else fitted


@worksheet_function(7, BLOCK)
def interval(
    new_x: NewX,
    analysis: Analysed,
    level: Level,
    kind: Annotated[str, _KIND],
    new_weight: NewWeight,
) -> Result:
    """For each new x: the fit, its lower and upper bounds, and TRUE if x is outside the data."""
    points, fit = _points(new_x, analysis), analysis.fit
    is_outside = np.zeros(points.x.shape[1], bool)
    for new, known in zip(points.x, tight_spans(fit.sample.x), strict=True):
        is_outside |= (new < known.lowest) | (new > known.highest)
    fitted = fit.predict(points.x)
    weights = (
        np.inf if kind == "mean" else read_new_weights(new_weight, fit.sample, points.x, fitted)
    )
    bands = intervals(fit, points.x, level, weights, fitted)
    rows = number_columns([*bands, is_outside], NOT_AVAILABLE)
    rows.put(OUT_OF_RANGE, np.isnan(bands[0]))
    rows.put(False, np.s_[:, -1]).put(True, np.s_[is_outside, -1])
    return rows.put_each(points.stand_ins)


def _standard_curve(data: Ranges, model: Model, weights: Block | None) -> Analysis:
    observations = read_ranges(data.data, data.x, weights)
    require_one_x(observations.sample, model)
    if model is not LINEAR:
        require_numbers(observations.sample, model)
    return Analysis(observations, model.fit(observations.sample))


def _explain_inverse(
    _: Block, data: Ranges, level: float, model: Model, weights: Block | None, new: Block | None
) -> list[str]:
    return findings(_standard_curve(data, model, weights))


@worksheet_function(25, BLOCK, explain=_explain_inverse)
def inverse(
    new_y: Annotated[Block, cells("new_y", "The readings whose x is wanted.")],
    data: Data,
    level: Level,
    model: AnyModel,
    weights: Weights,
    new_weight: NewWeight,
) -> Result:
    """Calibration: a row for each new y, with the x that gives it and that x's bounds."""
    fit = _standard_curve(data, model, weights).fit
    # Readings follow the rules for new x, as if y were the one x column.
    as_x = Block(fit.sample.y[:, None])
    readings = read_new_points(
        new_y, observe(Variables(as_x, as_x, None), labels=["x", fit.sample.y_name], time="never")
    )
    y = readings.x[0]
    if model is LINEAR and weights is None and new_weight is None:
        figures = off_a_line(fit, y, level)
        return number_array(np.column_stack(figures), NOT_AVAILABLE).put_each(readings.stand_ins)
    # A rule such as "1/x" gives its weight at each x that is tried, so the x here is of no account.
    given = read_new_weights(new_weight, fit.sample, readings.x, y)
    rule = fit.sample.weighting if new_weight is None else read_weighting(new_weight)
    figures = off_a_curve(fit, y, level, rule or given)
    rows = number_array(np.column_stack(figures), NOT_AVAILABLE)
    rows.put(CellError(NA, "The fitted curve never reaches this y."), np.isnan(figures[0]))
    return rows.put_each(readings.stand_ins)
