"""Plain numbers that count round a cycle and start again, as months do: 11, 12, 1, 2."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arithmetic.decimals import Floats
from ...core.errors import quoted
from ..observations import Observations

_MINUTES_IN_A_DAY = 1440
_FEWEST_UNNAMED, _GLIMPSE = 5, 64


class _Dial(NamedTuple):
    headers: str  # a pattern
    lengths: tuple[int, ...]  # after which it starts again
    lowest: int
    cure: str


_TIME_OF_DAY = _Dial("time|hour|clock", (1,), 0, "Add the date to each time.")
_WHOLE_NUMBERS = (
    _Dial("month|mth|period", (12,), 1, "Write Oct, Nov… or dates."),
    _Dial("week|wk", (52, 53), 1, "Write 2024-W46… or dates."),
    _Dial("quarter|qtr", (4,), 1, "Write Q3 2024… or dates."),
    _Dial("hour|hr|time", (24,), 0, "Use dates with times."),
    _Dial("day|date", (31, 30), 1, "Use dates."),
    _Dial("day|weekday", (7,), 0, "Use dates."),
)


def wrap_in(header: str, x: Floats) -> str | None:
    """A sentence, if x is in time order but for starting again."""
    some = x[:_GLIMPSE]
    if len(x) < 3 or not 0 <= some.min() <= some.max() <= 53:
        return None
    is_whole = not (some % 1).any()
    for dial in _WHOLE_NUMBERS if is_whole else [_TIME_OF_DAY]:
        is_named = bool(re.search(rf"(?<![a-z])({dial.headers})(?![a-z])", header.lower()))
        for length in dial.lengths:
            if (row := _first_wrap(x, dial, length, is_named)) is not None:
                ends = (f"{v:.0f}" if is_whole else _clock(v) for v in x[row : row + 2])
                return (
                    f"Wrap-round: {quoted(header)} goes from {' to '.join(ends)}, "
                    f"so this is no trend over time. {dial.cure}"
                )
    return None


def _first_wrap(x: Floats, dial: _Dial, length: int, is_named: bool) -> int | None:
    # With no header to go by, it must be less than one turn, in even steps.
    if not is_named and not _FEWEST_UNNAMED <= len(x) <= (
        length if length > 1 else _MINUTES_IN_A_DAY
    ):
        return None
    if x.min() < dial.lowest or x.max() > length:
        return None
    for steps in (np.diff(x), -np.diff(x)):  # oldest first, or newest
        onwards, is_wrap = steps % length, steps < 0
        if not is_wrap.any() or 2 * is_wrap.sum() > len(steps) or onwards.max() > length / 3:
            continue
        is_one_turn = np.ptp(onwards) < 1e-6 and onwards.sum() < length - 1e-6
        if is_named or (is_one_turn and (_are_times(x) if length == 1 else onwards[0] == 1)):
            return int(np.argmax(is_wrap))
    return None


def _are_times(x: Floats) -> bool:
    """Whole minutes, which as decimals are not round."""
    minutes, thousandths = x * _MINUTES_IN_A_DAY, x * 1000
    return np.allclose(minutes, minutes.round()) and not np.allclose(
        thousandths, thousandths.round()
    )


def _clock(time: float) -> str:
    return "{:02}:{:02}".format(*divmod(round(time * _MINUTES_IN_A_DAY), 60))


def wraps(data: Observations, rows: NDArray[np.intp] | None) -> Iterator[str]:
    """In these rows of `every_row`, or all. Beside other x, a month's number may be just that."""
    [first, *others], x = data.predictors, data.every_row.x[0]
    is_plain = not others and first.levels is None and first.axis is None
    if is_plain and (sentence := wrap_in(first.name, x if rows is None else x[np.sort(rows)])):
        yield sentence
