"""A report's tables, with one number format to a column."""

from collections.abc import Container, Iterator, Sequence
from itertools import zip_longest

from ..cells.values import Cell, CellError, Grid
from . import styles
from .clock import Clock
from .layout import Style
from .styles import Digits, digits_for, rounding_place

_SMALLEST_P = 0.0001
_P_STYLE = Style(f'[<{_SMALLEST_P}]"< {_SMALLEST_P}";0.0000')
_FIXED_DECIMALS = {"t": 2, "z": 2, "F": 2, "VIF": 2, "Factor": 3}
_SHARES = ("MAPE", "In band")
_SIGNIFICANT, _FEWEST_SIGNIFICANT, _MOST_CHARACTERS = 5, 3, 16
_UNLIKE_FIGURES = "Value"  # the heading over counts, ratios and amounts


def _digits(heading: Cell, figures: Sequence[float]) -> Digits:
    """Enough decimals for the smallest figure, or exponents if the largest would then not fit."""
    sizes = [abs(figure) for figure in figures if figure]
    if not sizes:
        return Digits(0)
    smallest, largest = min(sizes), max(sizes)
    if heading in _FIXED_DECIMALS:
        choices = [_FIXED_DECIMALS[str(heading)]]
    else:
        most, fewest = (rounding_place(smallest, n) for n in (_SIGNIFICANT, _FEWEST_SIGNIFICANT))
        whole = (d for d in range(min(most, 15)) if all(round(size, d) == size for size in sizes))
        most = next(whole, max(most, 0))
        choices = [*range(most, max(min(fewest, most), 0) - 1, -1)]
    fitting = (Digits(decimals, largest >= 10_000, rounds=True) for decimals in choices)
    is_tiny = smallest < 1e-7 and heading not in _FIXED_DECIMALS
    return next(
        (d for d in fitting if d.width(sizes) <= _MOST_CHARACTERS and not is_tiny), Digits(None)
    )


def _column(heading: Cell, cells: Sequence[Cell], is_duration: bool) -> Iterator[tuple[str, Style]]:
    """Each cell's text as the sheet shows it, and its style."""
    figures = [cell for cell in cells if isinstance(cell, float)]
    digits = Clock.for_each(figures) if is_duration else _digits(heading, figures)
    for cell in cells:
        if not isinstance(cell, float):
            yield "n/a" if isinstance(cell, CellError) else str(cell or ""), styles.ASIDE
        elif heading == "p":
            yield f"< {_SMALLEST_P}" if cell < _SMALLEST_P else Digits(4).text(cell), _P_STYLE
        elif heading in _SHARES:
            yield Digits(1).text(100 * cell) + "%", Style("0.0%")
        else:
            own = digits_for(cell, _SIGNIFICANT) if heading == _UNLIKE_FIGURES else digits
            yield own.text(cell), Style(own.number_format)


def _shown(section: Grid, durations: Container[Cell]) -> list[tuple[tuple[str, Style], ...]]:
    """The rows below the header, without their labels."""
    _, *columns = zip_longest(*section)
    shown = (_column(heading, cells, heading in durations) for heading, *cells in columns)
    return list(zip(*shown, strict=True))


def table_text(section: Grid, durations: Container[Cell] = ()) -> list[list[str]]:
    """`durations` are the headings of any columns that hold them."""
    header, *rows = section
    body = zip(rows, _shown(section, durations), strict=True)
    return [[*map(str, header)], *([str(row[0]), *(t for t, _ in shown)] for row, shown in body)]


def table_cells(
    section: Grid, durations: Container[Cell] = ()
) -> Iterator[list[tuple[Cell, Style]]]:
    header, *rows = section
    yield [(header[0], styles.TITLE), *((heading, styles.HEADING) for heading in header[1:])]
    for (label, *cells), shown in zip(rows, _shown(section, durations), strict=True):
        figures = (
            (cell if isinstance(cell, float) else text or None, style)
            for cell, (text, style) in zip(cells, shown, strict=False)
        )
        yield [(label, styles.TEXT), *figures]
