"""Time that a table spreads over several columns, or splits into actual and budget."""

import itertools
import re
from collections import defaultdict

import numpy as np

from ..cells.block import Block
from ..cells.parsing.periods import parse_period
from ..cells.time.label_axis import full_year
from ..core.errors import VALUE, LsqError, quoted
from ..core.series.calendar import is_year
from ..core.solver.sample import Sample

_SCENARIO = re.compile(r"(act(uals?)?|bud(get)?|plan|forecast|fcst|var(iance)?( ?%)?|p?y)\.?")
_MOST_ROWS = 100_000


def as_periods(numbers: Block, unit: str) -> Block:
    """The 3 under Month as Month 3."""
    cells = zip(numbers.numbers[:, 0].tolist(), numbers.rows(), strict=True)
    return Block.of_rows([[f"{unit} {n:.0f}"] if n == n else row for n, row in cells])


def with_their_years(labels: Block, beside: Block) -> Block:
    """Q1 as 2024 Q1, where a column beside it gives each year, if only on its first row."""
    if labels.shape[0] > _MOST_ROWS:
        return labels
    texts = labels.texts()[:, 0].tolist()
    periods = [parse_period(text) if text else None for text in texts]
    rows = [row for row, period in enumerate(periods) if period and period.year is None]
    if not rows:
        return labels
    columns = (_years(beside[:, j : j + 1], rows) for j in reversed(range(beside.shape[1])))
    if (years := next(filter(None, columns), None)) is None:
        return labels
    numbers = defaultdict(list)
    for row, year in zip(rows, years, strict=True):
        period = periods[row]
        assert period
        numbers[year, period.unit].append(period.number)
        texts[row] = f"{year} {texts[row].strip()}"
    if all(own in (sorted(own), sorted(own)[::-1]) for own in numbers.values()):  # type: ignore[type-var]
        cells = labels.rows()
        for row in rows:
            cells[row] = [texts[row]]
        return Block.of_rows(cells)
    # Fiscal years start in any month, so their periods can only run on from the first.
    if not set(np.diff(years).tolist()) <= {0, 1}:
        raise LsqError(VALUE, "The fiscal years are not in order. Sort them, oldest first.")
    return labels


def _years(column: Block, rows: list[int]) -> list[int] | None:
    years, year, cells = [], None, column.transposed().rows()[0]
    for cell, number in zip(cells, column.numbers[:, 0].tolist(), strict=True):
        period = parse_period(cell) if isinstance(cell, str) else None
        if period and period.unit == "year" and period.year is not None:
            year = full_year(period.year, year or 2000)
        elif number == number and is_year(number):
            year = int(number)
        elif number == number:
            return None
        years.append(year)
    found = [years[row] for row in rows]
    return None if None in found else found  # type: ignore[return-value]


def refuse_mixed_scenarios(left: Block, sample: Sample) -> None:
    """Actual, Budget and Variance for each month are three series, and not one."""
    used = left if sample.kept is None else left[sample.kept]
    for column in used.texts().T[:, :200].tolist() if left.has_words else ():
        words = [text.strip() for text in column]
        changes = sum(a != b for a, b in itertools.pairwise(words))
        if changes > 2 and all(_SCENARIO.fullmatch(word.lower()) for word in words):
            names = ", ".join(map(quoted, dict.fromkeys(words)))
            raise LsqError(
                VALUE, f"The data mixes {names} figures. Filter it, or copy out just one kind."
            )
