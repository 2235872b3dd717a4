"""A column that holds labels for periods, or for subtotals, read whole."""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arithmetic.decimals import Floats
from ...core.errors import VALUE, LsqError, quoted
from ...core.series import calendar
from ...core.series.calendar import UNITS_PER_YEAR, is_modern_date, is_year
from ...core.solver.sample import Numbering
from ..block import Block
from ..parsing.periods import COARSE_TO_FINE, Period, is_split_year, parse_period
from ..parsing.summaries import summary_in
from ..parsing.text import Kind
from .axis import TimeColumn
from .label_axis import CYCLES, LabelAxis, full_year, ordinal, refuse_too_many_labels

Mask = NDArray[np.bool_]

_GLIMPSE = 200
_USUAL_FIRST_MONTHS = (1, 4, 7, 10)


class Labels(NamedTuple):
    """A column's labels for periods, of any unit."""

    rows: NDArray[np.intp]
    texts: list[str]
    periods: list[Period]

    def where(self, mask: Iterable[bool]) -> "Labels":
        mask = [*mask]
        parts = (list(itertools.compress(part, mask)) for part in self[1:])
        return Labels(self.rows[np.array(mask, bool)], *parts)  # type: ignore[arg-type]


def mostly_periods(words: Iterable[str], is_period: Callable[[str], object] = parse_period) -> bool:
    """Whether most of the first few different words are periods, leaving totals aside."""
    some = [word for word in itertools.islice(words, _GLIMPSE) if word]
    count = sum(bool(is_period(word)) for word in some)
    return count > sum(not (is_period(word) or summary_in(word)) for word in some)


def read_labels(column: Block, has_y: Mask, numbering: Numbering) -> TimeColumn | Mask | None:
    """Time; or which rows are subtotals among plain numbers; or None for any other column."""
    texts, values = _label_texts(column)
    distinct = dict.fromkeys(texts[has_y].tolist())
    has_numbers = not np.isnan(values[has_y]).all()
    if not has_numbers and not mostly_periods(distinct):
        return None
    if mostly_periods(distinct):
        refuse_too_many_labels(len(distinct))
    if any(text and not (parse_period(text) or summary_in(text)) for text in distinct):
        return None
    is_label = texts != ""
    rows = np.flatnonzero(is_label)
    parsed = [*map(parse_period, texts[rows].tolist())]
    labels = Labels(rows, texts[rows].tolist(), parsed).where(map(bool, parsed))  # type: ignore[arg-type]
    if has_numbers:
        if _are_coarser(labels, values[~np.isnan(values)]):
            return is_label if has_y.any() else None
        if (numbered := _numbers_as_labels(labels, values)) is None:
            return None
        labels, is_label = numbered, is_label | ~np.isnan(values)
    units = {period.unit for period in labels.where(has_y[labels.rows]).periods}
    unit = max(units, key=COARSE_TO_FINE.index)
    finest = labels.where(period.unit == unit for period in labels.periods)
    if 2 * np.count_nonzero(has_y[finest.rows]) < np.count_nonzero(has_y[labels.rows]):
        return None
    if len({period.year is None for period in finest.periods}) > 1:
        return None
    if finest.periods[0].year is not None:
        found = _with_years(finest, numbering)
    elif (yearless := _without_years(finest, has_y, numbering, is_alone=len(units) == 1)) is None:
        return None
    else:
        found = yearless
    x = np.full(len(texts), np.nan)
    x[finest.rows] = found.x
    known = dict(zip(found.x.tolist(), map(str.strip, finest.texts), strict=True))
    assert isinstance(found.axis, LabelAxis)
    is_label[finest.rows] = False
    subtotals = np.flatnonzero(is_label & has_y)
    return TimeColumn(replace(found.axis, known=known), x, subtotals, found.repeats)


def _label_texts(column: Block) -> tuple[NDArray[np.object_], Floats]:
    """Each cell's words or "", and each other cell's value."""
    kinds, texts, values = column.kinds()[:, 0], column.texts()[:, 0], column.numbers[:, 0]
    if has_split_years(column):
        return np.where(kinds >= Kind.DATE_TEXT, texts, ""), np.full(len(values), np.nan)
    return np.where(kinds >= Kind.WORD, texts, ""), values


def has_split_years(column: Block) -> bool:
    """Whether every date in it is like 2008-09, and so a year."""
    if column.marks is None:
        return False
    kinds, contents = column.marks
    if not (is_date := kinds == Kind.DATE_TEXT).any():
        return False
    only_dates = not (~np.isnan(column.numbers) & ~is_date).any()
    return only_dates and all(map(is_split_year, contents[is_date]))


def _are_coarser(labels: Labels, values: Floats) -> bool:
    """Whether the labels can only be subtotals of these numbers."""
    if not labels.periods:
        return True
    dates = np.unique(values)
    if len(dates) < 2 or not is_modern_date(dates).all() or len(labels.rows) > len(values):
        return False
    per_year = UNITS_PER_YEAR[calendar.usual_unit(calendar.to_days(dates))]
    return all(UNITS_PER_YEAR.get(period.unit, 12) < per_year for period in labels.periods)


def _numbers_as_labels(labels: Labels, values: Floats) -> Labels | None:
    """The labels and the numbers among them: 2023 beside 2024E, or a date beside Feb-24E."""
    rows = np.flatnonzero(~np.isnan(values))
    has_months = any(p.unit == "month" and p.year is not None for p in labels.periods)
    is_date = is_modern_date(values[rows]) & has_months
    if not (is_year(values[rows]) | is_date).all():
        return None
    texts = [
        f"{calendar.to_days(np.array([value]))[0].item():%b-%Y}" if date else f"{value:.0f}"
        for value, date in zip(values[rows].tolist(), is_date, strict=True)
    ]
    periods = [
        parse_period(text) or Period("year", int(text), None, False, "{year}") for text in texts
    ]
    every = sorted([*zip(*labels, strict=True), *zip(rows, texts, periods, strict=True)])
    return Labels(np.array([e[0] for e in every]), [e[1] for e in every], [e[2] for e in every])


def _with_years(labels: Labels, numbering: Numbering) -> TimeColumn:
    unit, years = labels.periods[0].unit, [period.year or 0 for period in labels.periods]
    near = max(years) if max(years) > 100 else full_year(years[len(years) // 2], 2000)
    cycle = CYCLES[unit]
    if unit == "period":
        top = max(period.number or 0 for period in labels.periods)
        cycle = top if len(set(years)) > 1 or top > cycle else cycle
    start = _first_month(labels, near, numbering)
    ordinals = np.array([ordinal(period, cycle, near, start) for period in labels.periods], float)
    if np.isnan(ordinals).any():
        index = int(np.argmax(np.isnan(ordinals)))
        place = numbering.place(labels.rows[index])
        raise LsqError(
            VALUE, f"{quoted(labels.texts[index])} in {place} is not a {unit} that exists."
        )
    is_bare = labels.periods[0].template.lower() in (
        "{mon} {short_year:02}",
        "{month} {short_year:02}",
    )
    if is_bare and len(distinct := np.unique(ordinals)) > 1 and np.median(np.diff(distinct)) > 6:
        shown, place = quoted(labels.texts[0]), numbering.place(labels.rows[0])
        raise LsqError(
            VALUE, f"{shown} in {place} could give a day or a year. Write the year in full."
        )
    offset = -1970 if unit == "year" else int(ordinals.min()) - 1
    latest = labels.periods[len(ordinals) - 1 - int(np.argmax(ordinals[::-1]))]
    is_fiscal = unit == "period" or latest.has_a_fiscal_year
    unit = "month" if (unit, cycle) == ("period", 12) else unit
    origin = None if unit == "period" else offset
    axis = LabelAxis(
        unit,
        origin,
        is_fiscal,
        latest=latest,
        offset=offset,
        cycle=cycle,
        near_year=near,
        first_month=start,
    )
    return TimeColumn(axis, ordinals - offset, labels.rows[:0])


def _first_month(labels: Labels, near_year: int, numbering: Numbering) -> int:
    """Apr 2023/24 may come before Jan 2023/24 or after it. Only the order of the rows can tell."""
    periods = [*{(period.year, period.number): period for period in labels.periods}.values()]
    if not any(p.unit == "month" and p.is_named and p.has_a_fiscal_year for p in periods):
        return 1
    found = []
    for month in range(1, 13):
        steps = np.diff([ordinal(period, 12, near_year, month) for period in periods])
        if (steps > 0).all() or (steps < 0).all():
            earliest = periods[-int(steps.sum() < 0)]
            is_unusual = month not in _USUAL_FIRST_MONTHS
            found.append(
                (abs(steps.sum()), is_unusual, month != earliest.number, month == 1, month)
            )
    if not found or not all(period.has_a_fiscal_year for period in periods):
        raise LsqError(
            VALUE,
            f"{quoted(labels.texts[0])} in {numbering.place(labels.rows[0])} has a fiscal year, "
            "and the rows do not show which month starts it. Sort them by time, or give dates.",
        )
    return min(found)[-1]


def _without_years(
    labels: Labels, has_y: Mask, numbering: Numbering, *, is_alone: bool
) -> TimeColumn | None:
    """None for labels that repeat in no order, which are just a category."""
    numbers, used = np.array([period.number for period in labels.periods]), has_y[labels.rows]
    unit, is_named = labels.periods[0].unit, all(period.is_named for period in labels.periods)
    repeats = len(np.unique(numbers[used])) < int(np.count_nonzero(used))
    cycle: int | None = CYCLES.get(unit, 0) if is_named else int(numbers.max())
    has_hyphen = ["-" in text for text in labels.texts]
    if not is_named and any(has_hyphen) and (not all(has_hyphen) or numbers[0] > numbers[-1]):
        shown = quoted(labels.texts[has_hyphen.index(True)])
        raise LsqError(VALUE, f"{shown} could hold a hyphen or a minus sign. Give x as numbers.")
    if unit == "day" and not repeats and _cross_a_month_end(numbers[used]):
        raise LsqError(VALUE, "The days start again at a month's end. Give them as dates.")
    if not (is_named or repeats):
        cycle = _cycle_if_it_wraps(numbers[used], unit)
    if repeats and not (is_named or is_alone):
        return None
    run = _running_on(numbers, cycle) if cycle else numbers
    steps = np.abs(np.diff(run))
    if cycle and repeats and np.median(steps) > 1 and np.ptp(steps):
        run = np.full(len(run), np.nan)
    elif is_named and not repeats:
        _refuse_disorder(labels.where(used), run[used], CYCLES[unit], numbering)
    first = int(np.argmin(run))
    offset = int(numbers[first]) - 2 if is_named else -1
    x = run - run[first] + numbers[first] - 1 - offset
    latest = labels.periods[int(np.argmax(run))]
    if is_named and latest.template.lower() == "{mon}" and max(map(len, labels.texts)) > 4:
        latest = max(
            labels.periods, key=lambda period: len(period.template)
        )  # "May" hides the style
    axis = LabelAxis(unit, latest=latest, offset=offset, cycle=cycle)
    return TimeColumn(axis, x.astype(float), labels.rows[:0], repeats)


def _running_on(numbers: NDArray[np.int64], cycle: int) -> NDArray[np.int64]:
    """Periods from the first row, as oldest or newest first: whichever skips fewer."""
    forwards, backwards = np.diff(numbers) % cycle, -np.diff(numbers) % cycle
    steps = forwards if forwards.sum() <= backwards.sum() else -backwards
    return np.concatenate([[0], np.cumsum(steps)])


def _cycle_if_it_wraps(numbers: NDArray[np.int64], unit: str) -> int | None:
    """The year's length if the numbers cross its end, as weeks 51, 52, 1 do and 3, 9, 1 do not."""
    usual, top = CYCLES.get(unit, 0), int(numbers.max())
    if usual < 12 or top > usual + 1 or numbers.min() < 1:
        return None
    steps = np.diff(numbers)
    if (steps > 0).all() or (steps < 0).all():
        is_nearer = len(numbers) == 2 and np.ptp(numbers) >= usual - 1
        return max(usual, top) if is_nearer else None
    cycle = max(usual, top)
    return cycle if np.ptp(_running_on(numbers, cycle)) <= np.ptp(numbers) else None


def _cross_a_month_end(days: NDArray[np.int64]) -> bool:
    """As 29, 30, 1, 2 do, with or without a weekend between."""
    steps = np.diff(days) * np.sign(np.median(np.diff(days))) if len(days) > 2 else days[:0]
    is_wrap = steps < -22
    return bool(is_wrap.any() and days.max() <= 31 and np.isin(steps[~is_wrap], (1, 2, 3, 4)).all())


def _refuse_disorder(
    labels: Labels, run: NDArray[np.int64], cycle: int, numbering: Numbering
) -> None:
    within_a_year = np.ptp([period.number or 0 for period in labels.periods])
    if np.ptp(run) >= cycle or (run[-1] < run[0] and np.ptp(run) > within_a_year):
        shown = ", ".join(map(quoted, labels.texts[:3]))
        raise LsqError(
            VALUE,
            f"The periods from {numbering.place(labels.rows[0])} ({shown}…) are out of order, "
            "and have no year. Sort them by time, or add the year.",
        )
