"""`xl_lsq.fit`: the formulas' rules and solver, for arrays, lists and pandas objects."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .cells.block import Block
from .cells.new_points import read_new_points
from .cells.observations import Observations, observe, read_ranges
from .cells.options import read_level, read_rate
from .cells.orientation import orient
from .cells.parsing.dates import has_the_shape_of_a_date
from .cells.parsing.periods import looks_like_time, parse_period
from .cells.python_values import as_block
from .cells.time.axis import DATES
from .cells.time.labels import mostly_periods
from .cells.time.stamps import is_stamp
from .cells.values import CellError
from .cells.weights import read_weighting
from .core.arithmetic.decimals import Decimals, Floats, precise, to_float
from .core.budget import patiently
from .core.errors import NA, LsqError
from .core.inference.intervals import CLASSIC, coefficient_table
from .core.inference.statistics import statistic_or_nan
from .core.models.fit import Fit
from .core.models.names import parse_model
from .core.series.calendar import epoch, is_year
from .core.series.rolling import Windows, rolling_fits
from .core.textbook.learning import least_mean_squares
from .functions.forecasts import HORIZON, read_method
from .functions.outlook import Outlook
from .functions.trends import WINDOW

if TYPE_CHECKING:
    import pandas as pd

_TIME_INDEXES = ("datetime64", "datetime", "date", "period")
_FORECAST_COLUMNS = ["forecast", "lower", "upper"]


@dataclass(frozen=True, eq=False)
class FitResult:
    """A figure is NaN where a cell would show an error."""

    names: tuple[str, ...]
    coefficients: Floats
    standard_errors: Floats
    sse: float
    r2: float
    _data: Observations
    _fit: Fit

    def __repr__(self) -> str:
        terms = zip(self.names, self.coefficients, strict=True)
        return f"FitResult({', '.join(f'{n}={c:.6g}' for n, c in terms)}, r2={self.r2:.6g})"

    @property
    def notes(self) -> tuple[str, ...]:
        """What the model chose for itself, or why it has no coefficients."""
        return self._fit.notes

    def predict(self, new_x: Any) -> Floats | float:
        """The fitted y at each new x: a number for a number, and otherwise an array."""
        names = [predictor.name for predictor in self._data.predictors]
        columns = {str(column): column for column in getattr(new_x, "columns", ())}
        if columns.keys() >= set(names):
            new_x = new_x[[columns[name] for name in names]]
        points = read_new_points(as_block(new_x), self._data)
        for cell in points.stand_ins.values():
            if isinstance(cell, CellError) and cell.code != NA:
                raise LsqError(cell.code, cell.reason or f"new_x holds a {cell} error.")
        predictions = self._fit.predict(points.x)
        if isinstance(new_x, str) or not hasattr(new_x, "__len__"):
            return float(predictions[0])
        return predictions.reshape(points.shape) if min(points.shape) > 1 else predictions

    def summary(self, level: float = 0.95) -> "pd.DataFrame":
        """The table that LSQ_COEF gives."""
        import pandas as pd

        table = coefficient_table(self._fit, read_level(as_block(level)))
        return pd.DataFrame(
            [_floats(row) for row in table],
            index=pd.Index(self.names, name="Term"),
            columns=list(CLASSIC.headings),
        )


@patiently
@precise
def fit(x: Any, y: Any, model: str = "linear", weights: Any = None) -> FitResult:
    """Fit y on one or more columns of x. A row with a NaN, None or NaT is dropped.

    Raises `LsqError`, a ValueError, wherever a formula would give an error.
    """
    data = _observations(x, y, weights)
    fitted = parse_model(model).fit(data.sample)
    coefficients, errors = _floats(fitted.coefficients), _floats(fitted.standard_errors)
    sse, r2 = to_float(fitted.sse), to_float(statistic_or_nan(fitted, "r2"))
    return FitResult(fitted.names, coefficients, errors, sse, r2, data, fitted)


@dataclass(frozen=True, eq=False)
class LmsResult:
    coefficients: Floats


def lms(x: Any, y: Any, rate: float | None = None) -> LmsResult:
    """LSQ_LMS: the constant and the weights after w += rate·e·x for each row, from zero."""
    checked = None if rate is None else read_rate(as_block(rate))
    return LmsResult(least_mean_squares(_observations(x, y, None).sample, checked, None, False))


@patiently
def rolling(x: Any, y: Any, window: int) -> Windows:
    """LSQ_ROLLING: `coefficients`, `standard_errors` and `r2`, with a row for each row of data."""
    data = _observations(x, y, None)
    windows = rolling_fits(data.sample, WINDOW.read(as_block(window)))
    if data.sample.kept is None:
        return windows
    spread = Windows(*(np.full((data.every_row.n, *part.shape[1:]), np.nan) for part in windows))
    for whole, part in zip(spread, windows, strict=True):
        whole[data.sample.kept] = part
    return spread


def forecast(
    y: Any,
    horizon: int,
    x: Any = None,
    model: str = "auto",
    season: int | None = None,
    level: float = 0.95,
) -> "pd.DataFrame":
    """LSQ_FORECAST: `forecast`, `lower` and `upper`, indexed by the periods ahead.

    Without x, a Series' index is its x if that holds dates, years or periods.
    """
    import pandas as pd

    if x is None and hasattr(y, "iloc") and _is_time(y.index):
        x = y.index
    if (dates := _as_dates(x)) is not None:
        _refuse_different_indexes(x, y)
        moments = dates.to_timestamp() if isinstance(dates, pd.PeriodIndex) else dates
        series = _observations(moments.tz_localize(None), y, None).series()
        series = replace(series, axis=DATES)
    else:
        data = read_ranges(as_block(y), None) if x is None else _observations(x, y, None)
        series = data.series()
    method = read_method(model, season, level)
    series = replace(series, is_strict=method.is_strict)
    outlook = Outlook.of(series, method, HORIZON.read(as_block(horizon)))
    index = (
        pd.Index(series.axis.write(outlook.x)) if dates is None else _dates_like(dates, outlook.x)
    )
    if index.dtype == float and not (index % 1).any() and np.abs(outlook.x).max() < 2**53:
        index = index.astype(int)
    figures = np.where(np.isfinite(outlook.forecast.bands), outlook.forecast.bands, np.nan)
    return pd.DataFrame(figures.T, index.rename(getattr(x, "name", None)), _FORECAST_COLUMNS)


def _is_time(index: "pd.Index[Any]") -> bool:
    if index.inferred_type == "integer":
        return all(is_year(values := index.to_numpy(float)) | is_stamp(values))
    if index.inferred_type == "string":
        return mostly_periods(
            index, lambda t: parse_period(t) or looks_like_time(t) or has_the_shape_of_a_date(t)
        )
    return index.inferred_type in _TIME_INDEXES


def _as_dates(x: Any) -> "pd.DatetimeIndex | pd.PeriodIndex | None":
    import pandas as pd

    if np.ndim(x) != 1 or (index := pd.Index(x)).inferred_type not in _TIME_INDEXES:
        return None
    return index if isinstance(index, pd.PeriodIndex) else pd.DatetimeIndex(index)


def _dates_like(dates: "pd.DatetimeIndex | pd.PeriodIndex", serials: Floats) -> "pd.Index[Any]":
    import pandas as pd

    # A serial number holds a time to about a microsecond.
    milliseconds = np.rint(serials * 86_400_000).astype("m8[ms]")
    moments = pd.DatetimeIndex(np.datetime64(epoch(), "ms") + milliseconds)
    if isinstance(dates, pd.PeriodIndex):
        return moments.to_period(dates.freqstr)
    is_summer_time = np.ones(len(moments), bool)
    return moments.as_unit(dates.unit).tz_localize(dates.tz, is_summer_time, "shift_forward")


def _observations(x: Any, y: Any, weights: Any) -> Observations:
    if weights is None and type(x) is type(y) is np.ndarray:
        return observe(orient(as_block(y), as_block(x), None))
    _refuse_different_indexes(x, y, weights)
    y_block, x_block = as_block(y), as_block(x)
    weights_block: Block | None = None if weights is None else as_block(weights)
    if weighting := read_weighting(weights_block):
        return _observations(x, y, None).weighted_by(weighting)
    variables = orient(y_block, x_block, weights_block)
    labels = [*(_labels(y) or [""])[:1], *_labels(x)][: 1 + x_block.shape[1]]
    return observe(variables, labels=labels if variables.y.shape == y_block.shape else ())


def _floats(figures: Decimals) -> Floats:
    return np.array([*map(to_float, figures.tolist())])


def _labels(value: Any) -> list[str]:
    labels = getattr(value, "columns", [getattr(value, "name", None)])
    return [label if isinstance(label, str) else "" for label in labels]


def _refuse_different_indexes(*values: Any) -> None:
    """Rows pair up by position, which would silently mismatch differently ordered Series."""
    indexes = [value.index for value in values if hasattr(value, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise LsqError(NA, "The pandas objects have different indexes. Align them first.")
