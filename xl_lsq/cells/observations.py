"""From ranges to a sample: the header, errors, stray text, gaps, subtotals and weights."""

import functools
import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.arithmetic.decimals import Floats
from ..core.errors import NA, NUM, VALUE, LsqError
from ..core.solver.sample import WITHIN_THE_DATA, Numbering, Sample, refuse_too_many
from ..core.solver.weighting import Weighting
from ..core.solver.work import refuse_too_long
from .block import Block
from .error_cells import refuse_errors, with_ends_as_gaps
from .header import NO_HEADER, find_header
from .limits import MAX_FIGURES, refuse_past
from .orientation import Variables, orient
from .parsing.text import Kind
from .predictors import Predictor, read_x, refuse_text, with_north_america
from .time.axis import COUNT, DATES, plain_axis
from .time.codes import may_be_codes
from .time.series import TimeSeries
from .time.stamps import may_be_stamps
from .time.year_rows import may_have_year_rows
from .values import Array, CellError
from .weights import read_weighting

# When to read x as time: only if it plainly is, whenever it can be, or never.
Time = Literal["if plain", "needed", "never"]

_DROPPED = CellError(NA, "This row was dropped.")
_NO_ROWS = np.empty(0, np.intp)


class Observations(NamedTuple):
    sample: Sample  # the rows that are used
    every_row: Sample  # all those below the header, with NaN for a gap
    predictors: tuple[Predictor, ...]
    variables: Variables
    start: int  # how many rows the header takes, with any blank rows above it
    subtotals: NDArray[np.intp]  # positions in `every_row`, where y is then NaN

    def rows_with_gaps(self) -> NDArray[np.intp]:
        """Positions in `every_row`. Blank rows below the data were never part of it."""
        if self.sample.kept is None:
            return np.empty(0, np.intp)
        kinds = np.hstack([block.kinds() for block in self.variables[:2] if block])
        end = np.flatnonzero(kinds.any(axis=1))[-1] + 1 - self.start
        return np.setdiff1d(np.flatnonzero(~_has_values(self.every_row)[:end]), self.subtotals)

    def row_for_row(self, headings: Sequence[str], used: Array) -> Array:
        """Results for the rows that were used, set level with the input's rows."""
        if self.sample.kept is not None:
            used.spread(self.sample.kept, self.every_row.n, _DROPPED)
        above = [[""] * len(headings)] * (self.start - 1)
        return used.under(*above, headings) if self.start else used

    def rows_without_weight(self) -> NDArray[np.intp]:
        if self.every_row.weights is None:
            return np.empty(0, np.intp)
        return np.flatnonzero(_has_values(self.every_row) & (self.every_row.weights == 0))

    def weighted_by(self, weighting: Weighting | None) -> "Observations":
        return self._replace(sample=self.sample.weighted_by(weighting)) if weighting else self

    def over_time(self) -> "Observations":
        """Read again with x as time, so that Jan…Dec twice is 24 months and not a category."""
        y, x, weights, _ = self.variables
        if x is None or self.predictors[0].axis or len(self.predictors) > 1:
            return self
        if not (self.sample.has_categories or may_be_stamps(self.every_row.x[0])):
            return self
        body = Variables(y[self.start :], x[self.start :], weights and weights[self.start :])
        names = [self.sample.y_name, self.predictors[0].name]
        again = observe(
            body, self.every_row.numbering, names, False, time="needed", subtotals=self.subtotals
        )
        return again._replace(variables=self.variables, start=self.start)

    def series(self, *, is_strict: bool = False) -> TimeSeries:
        """For a function that needs x to be time. Refuses a date that is there twice."""
        data = self.over_time()
        if len(data.predictors) > 1 or data.sample.has_categories:
            raise LsqError(VALUE, "x must be one column of dates, periods or numbers.")
        sample = data.sample.keeping(np.argsort(data.sample.x[0], kind="stable"))
        if (x := self.variables.x) is None:
            return TimeSeries(sample, COUNT)
        has_dates = x.marks is not None and (x.marks[0][self.start :] == Kind.DATE_TEXT).any()
        axis = data.predictors[0].axis or (DATES if has_dates else plain_axis(sample.x[0]))
        return TimeSeries(sample, axis, is_strict)


def read_ranges(
    data: Block,
    x: Block | None,
    weights: Block | None = None,
    *,
    pairs_blocks: bool = False,
    time: Time = "if plain",
) -> Observations:
    """The `data, [x], [weights]` of a formula."""
    if weighting := read_weighting(weights):
        return read_ranges(data, x, pairs_blocks=pairs_blocks, time=time).weighted_by(weighting)
    try:
        variables = orient(data, x, weights, pairs_blocks=pairs_blocks)
    except LsqError:
        refuse_errors([data, x, weights])  # an error cell is the likelier cause of a wrong shape
        raise
    return observe(
        variables, Numbering(noun="column" if variables.runs_across else "row"), time=time
    )


def observe(
    variables: Variables,
    numbering: Numbering = WITHIN_THE_DATA,
    labels: Sequence[str] = (),
    may_have_header: bool = True,
    *,
    time: Time = "if plain",
    subtotals: NDArray[np.intp] = _NO_ROWS,
) -> Observations:
    """`labels` name y, then each x, if no header does. `subtotals` are rows known to be such."""
    y, x, weights, _ = variables
    width = x.shape[1] if x else 1
    refuse_too_many(width)
    header = NO_HEADER
    if y.marks or (x and x.marks) or (weights and weights.marks):
        header = find_header(y, x, numbering) if may_have_header else NO_HEADER
        numbering = numbering.after(header.end)
        y, x, weights = (b and _body(b[header.end :], subtotals) for b in (y, x, weights))  # type: ignore[assignment]
        refuse_errors([y, x, weights], numbering)
    y_name, names, predictors = _named(tuple(header.labels or labels), width)
    categories: tuple[int | None, ...] = (None,) * width
    refuse_text(y_name, y, numbering)
    if weights:
        refuse_text("weights", weights, numbering)

    if x is None:
        counts = np.arange(1.0, y.shape[0] + 1)
        x = Block(
            (counts - np.searchsorted(subtotals, counts - 1) if len(subtotals) else counts)[:, None]
        )
    x_values = x.numbers.T
    if variables.x and time == "never":
        for j, name in enumerate(names):
            refuse_text(name, x[:, j : j + 1], numbering)
    elif variables.x and (x.marks or _may_be_time(x_values)):
        usable = _usable(x := with_north_america(x), y, weights)
        usable[subtotals] = False
        predictors, x_values, found = _read_xs(names, x, usable, numbering, time == "needed")
        subtotals = np.union1d(subtotals, found) if len(found) else subtotals
        names = tuple(name for predictor in predictors for name in predictor.variable_names)
        categories = tuple(
            None if p.levels is None else j
            for j, p in enumerate(predictors)
            for _ in p.variable_names
        )

    every_row = Sample(
        x=x_values,
        y=(y.blanked(subtotals) if len(subtotals) else y).numbers[:, 0],
        weights=weights.numbers[:, 0] if weights else None,
        names=names,
        y_name=y_name,
        categories=categories,
        numbering=numbering,
    )
    refuse_past(MAX_FIGURES, x_values.size, "The table of terms", "figures")
    used = _used_rows(every_row)
    return Observations(used, every_row, predictors, variables, header.end, subtotals)


def _body(block: Block, subtotals: NDArray[np.intp]) -> Block:
    if block.marks is None or block.marks[0].max(initial=0) <= Kind.NUMBER:
        return Block(block.numbers)
    return with_ends_as_gaps(block.blanked(subtotals) if len(subtotals) else block)


def _read_xs(
    names: Sequence[str],
    x: Block,
    usable: NDArray[np.bool_],
    numbering: Numbering,
    needs_time: bool,
) -> tuple[tuple[Predictor, ...], Floats, NDArray[np.intp]]:
    predictors, subtotals, values = [], _NO_ROWS, []
    for j, name in enumerate(names):
        column = read_x(name, x[:, j : j + 1], usable, numbering, needs_time=needs_time)
        predictors.append(column.predictor)
        values.append(column.variables)
        subtotals = np.union1d(subtotals, column.subtotals) if len(column.subtotals) else subtotals
        refuse_too_many(terms := sum(map(len, values)))
        refuse_past(MAX_FIGURES, terms * len(usable), "The table of terms", "figures")
        if column.predictor.levels:
            refuse_too_long(terms, int(np.count_nonzero(usable)))
    if len(names) > 1 and usable[subtotals].any():
        # A label in a subtotal's row must not become a level of its category.
        usable[subtotals] = False
        return *_read_xs(names, x, usable, numbering, needs_time)[:2], subtotals
    is_plain = all(p.levels is None and p.axis is None for p in predictors)
    return tuple(predictors), x.numbers.T if is_plain else np.vstack(values), subtotals


@functools.lru_cache(maxsize=16)  # a sheet's formulas mostly share their headers
def _named(
    labels: tuple[str, ...], width: int
) -> tuple[str, tuple[str, ...], tuple[Predictor, ...]]:
    """The name of y, and the name and predictor of each x if it holds plain numbers."""
    names = ["y", "x"] if width == 1 else ["y", *(f"x{j}" for j in range(1, width + 1))]
    for index, label in enumerate(labels):
        names[index] = label or names[index]
    return names[0], tuple(names[1:]), tuple(map(Predictor, names[1:]))


def _may_be_time(variables: Floats) -> bool:
    for j in range(len(variables)):
        if (
            may_be_stamps(values := variables[j])
            or may_be_codes(values)
            or may_have_year_rows(values)
        ):
            return True
    return False


def _usable(x: Block, y: Block, weights: Block | None) -> NDArray[np.bool_]:
    usable: NDArray[np.bool_] = ~np.isnan(y.numbers[:, 0])
    usable &= ~np.isin(x.kinds(), (Kind.BLANK, Kind.GAP)).any(axis=1)
    return usable & (weights.numbers[:, 0] > 0) if weights else usable


def _has_values(sample: Sample) -> NDArray[np.bool_]:
    missing: NDArray[np.bool_] = np.isnan(sample.y) | np.isnan(sample.x).any(axis=0)
    return ~missing if sample.weights is None else ~(missing | np.isnan(sample.weights))


def _used_rows(sample: Sample) -> Sample:
    weights = sample.weights
    # The fit needs the spans anyway, so clean data takes no extra pass here.
    if weights is None and math.isfinite(sum([high - low for low, high, _ in sample.spans])):
        return sample
    infinite = np.isinf(sample.y) | np.isinf(sample.x).any(axis=0)
    used = _has_values(sample)
    if weights is not None:
        if (negative := weights < 0).any():
            place = sample.place(int(np.argmax(negative)))
            raise LsqError(NUM, f"The weight in {place} is negative.")
        infinite |= np.isinf(weights)
        used &= weights > 0
    if infinite.any():
        raise LsqError(NUM, f"A number in {sample.place(int(np.argmax(infinite)))} is infinite.")
    return sample if used.all() else sample.keeping(np.flatnonzero(used))
