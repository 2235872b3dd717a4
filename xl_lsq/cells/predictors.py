"""An x column, read whole as numbers, time or a category."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.arithmetic.decimals import Floats
from ..core.errors import NUM, VALUE, LsqError, quoted
from ..core.solver.sample import MAX_TERMS, Numbering
from ..core.solver.work import refuse_too_long
from .block import Block
from .parsing.dates import has_the_shape_of_a_date
from .parsing.numbers import looks_like_a_figure
from .parsing.periods import looks_like_time, parse_period
from .parsing.shapes import factorize
from .parsing.summaries import summary_in
from .parsing.text import Kind, describe_fault
from .time.axis import TimeAxis, TimeColumn
from .time.codes import refuse_codes
from .time.label_axis import MAX_LABELS
from .time.labels import has_split_years, mostly_periods, read_labels
from .time.misread_dates import refuse_misread_dates
from .time.stamps import read_stamps
from .time.year_rows import year_rows

_NO_ROWS = np.empty(0, np.intp)
_REGIONS = frozenset({"EU", "EMEA", "APAC", "APJ", "LATAM", "MEA", "ANZ", "ROW"})


@dataclass(frozen=True)
class Predictor:
    name: str
    levels: tuple[str, ...] | None = None  # of a category; the first is the base
    axis: TimeAxis | None = None  # for labels or stamps that are read as time

    @property
    def variable_names(self) -> list[str]:
        if self.levels is None or len(self.levels) < 2:
            return [self.name]
        return [f"{self.name}: {level}" for level in self.levels[1:]]

    def variables(self, column: Block) -> Floats:
        """A row for each variable, with NaN wherever the column has no value for it."""
        if self.levels is None:
            return column.numbers.T if self.axis is None else self.axis.read(column)[None]
        return self.indicators(_Words.of(column))

    def indicators(self, words: "_Words") -> Floats:
        numbering = {level.casefold(): index for index, level in enumerate(self.levels or ())}
        levels = np.array([numbering.get(word.strip().casefold(), -1) for word in words.distinct])
        is_level = levels == np.arange(1, len(self.variable_names) + 1)[:, None]
        return np.where(levels < 0, np.nan, is_level).take(words.codes, axis=1)


class _Words(NamedTuple):
    """A column's different words, with "" for any other cell, and which of them each row holds."""

    distinct: list[str]
    codes: NDArray[np.intp]

    @classmethod
    def of(cls, column: Block) -> "_Words":
        kinds = column.kinds()
        is_word = (kinds == Kind.WORD) | (kinds == Kind.GAP)  # NA may be a level
        texts = np.where(is_word, column.marks[1] if column.marks else "", "")
        return cls(*factorize(texts[:, 0].tolist()))

    def among(self, rows: NDArray[np.bool_]) -> list[str]:
        """In order of their first appearance there."""
        firsts = np.full(len(self.distinct), len(rows))
        np.minimum.at(firsts, self.codes[rows], np.flatnonzero(rows))
        codes = self.codes[np.sort(firsts[firsts < len(rows)])]
        return [*filter(None, map(self.distinct.__getitem__, codes.tolist()))]


class XColumn(NamedTuple):
    predictor: Predictor
    variables: Floats
    subtotals: NDArray[np.intp] = _NO_ROWS


def read_x(
    name: str, column: Block, has_y: NDArray[np.bool_], numbering: Numbering, *, needs_time: bool
) -> XColumn:
    """`has_y` marks the rows that a fit could use."""
    if not (column.has_words or has_split_years(column)):
        return _numbers(name, column, _NO_ROWS, numbering, needs_time)
    found = read_labels(column, has_y, numbering)
    if found is None:
        return _other_words(name, column, has_y, numbering)
    if not isinstance(found, TimeColumn):
        return _numbers(name, column, np.flatnonzero(found & has_y), numbering, needs_time)
    if found.repeats and (not needs_time or np.isnan(found.x).all()):
        used = has_y.copy()
        used[found.subtotals] = False
        return _category(name, _Words.of(column), used)._replace(subtotals=found.subtotals)
    return XColumn(Predictor(name, axis=found.axis), found.x[None], found.subtotals)


def with_north_america(x: Block) -> Block:
    """NA is a region, and not a gap, in a column that has other regions' codes."""
    if x.marks is None or not (is_gap := x.marks[0] == Kind.GAP).any():
        return x
    kinds, texts = x.marks[0].copy(), x.texts()
    for j in np.flatnonzero(is_gap.any(axis=0)):
        if not _REGIONS.isdisjoint(texts[:, j].tolist()):
            kinds[texts[:, j] == "NA", j] = Kind.WORD
    return replace(x, marks=(kinds, x.marks[1]))


def _numbers(
    name: str, column: Block, subtotals: NDArray[np.intp], numbering: Numbering, needs_time: bool
) -> XColumn:
    refuse_codes(column.numbers[:, 0], quoted(name))
    refuse_misread_dates(column, quoted(name))
    if len(years := year_rows(column.numbers[:, 0])):
        subtotals, column = np.union1d(subtotals, years), column.blanked(years)
    if stamps := read_stamps(column.numbers[:, 0], numbering, needs_time=needs_time):
        subtotals = np.union1d(subtotals, stamps.subtotals)
        return XColumn(Predictor(name, axis=stamps.axis), stamps.x[None], subtotals)
    return XColumn(Predictor(name), column.numbers.T, subtotals)


def _other_words(
    name: str, column: Block, has_y: NDArray[np.bool_], numbering: Numbering
) -> XColumn:
    kinds = column.kinds()[:, 0]
    is_word = kinds == Kind.WORD
    written = _Words.of(column)
    if len(words := written.among(has_y)) <= MAX_LABELS:  # any more are refused anyway
        words = [*dict.fromkeys(word.strip().casefold() for word in words)]
    is_all_words = (is_word | (kinds == Kind.BLANK) | (kinds == Kind.GAP)).all()
    if is_all_words and (len(words) < np.count_nonzero(has_y & is_word) or len(words) < 2):
        return _category(name, written, has_y)
    texts = column.texts()[:, 0]
    rows = np.flatnonzero((kinds >= Kind.WORD) & has_y).tolist()
    if not rows:
        return XColumn(Predictor(name), column.numbers.T)
    row = next((i for i in rows if not (parse_period(texts[i]) or summary_in(texts[i]))), None)
    if row is None and not any(map(parse_period, words)):
        fault = f"holds {quoted(texts[rows[0]])}, which is read as a total. Enter time as dates"
    elif row is None:
        fault = "mixes periods of different kinds. Write them all alike, or select just one kind"
    elif mostly_periods(words) and is_word[row]:
        place = numbering.place(row)
        fault = f"holds periods, but {quoted(texts[row])} in {place} is not one"
    elif looks_like_time(texts[row]) and not has_the_shape_of_a_date(texts[row]):
        fault = (
            f"holds time in a form that is not read, such as {quoted(texts[row])}. "
            "Enter it as dates, with their year"
        )
    elif is_all_words and not (looks_like_a_figure(t := texts[row]) or has_the_shape_of_a_date(t)):
        fault = (
            f"holds words such as {quoted(texts[row])} with none twice, so a fit would pass "
            "through every point and say nothing. Give numbers or periods for x, or leave x out"
        )
    else:
        raise _not_a_number(texts[row], name, numbering.place(row))
    raise LsqError(VALUE, f"{quoted(name)} {fault}.")


def refuse_text(name: str, column: Block, numbering: Numbering) -> None:
    if column.has_words:
        row = int(np.argmax(column.kinds()[:, 0] >= Kind.WORD))
        raise _not_a_number(str(column.cell(row, 0)), name, numbering.place(row))


def _not_a_number(text: str, name: str, place: str) -> LsqError:
    return LsqError(VALUE, f"{quoted(text)} in {place} ({quoted(name)}) {describe_fault(text)}.")


def _category(name: str, written: _Words, used: NDArray[np.bool_]) -> XColumn:
    """Levels are alike whatever their case, as in Excel, and keep their first spelling."""
    words = [word.strip() for word in written.among(used)]
    spellings = {word.casefold(): word for word in reversed(words)}
    if len(spellings) > MAX_TERMS:
        raise LsqError(
            NUM,
            f"{quoted(name)} holds {len(spellings):,} different words. "
            f"Each would be a term, and the limit is {MAX_TERMS}.",
        )
    refuse_too_long(len(spellings) - 1, int(np.count_nonzero(used)))  # before making the terms
    predictor = Predictor(name, tuple(spellings[key] for key in sorted(spellings)))
    return XColumn(predictor, predictor.indicators(written))


def variables_of(predictors: Sequence[Predictor], x: Block) -> Floats:
    if all(predictor.levels is None and predictor.axis is None for predictor in predictors):
        return x.numbers.T
    return np.vstack([p.variables(x[:, j : j + 1]) for j, p in enumerate(predictors)])
