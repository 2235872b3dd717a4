"""Sentences about how the data was read."""

from collections.abc import Iterator

from ..core.errors import counted
from .observations import Observations

_MOST_LISTED = 10


def dropped_rows(data: Observations) -> Iterator[str]:
    numbers, noun, suffix = data.sample.numbering
    for rows, reason in (
        (data.rows_with_gaps(), "a blank or a gap marker"),
        (data.rows_without_weight(), "a weight of zero"),
    ):
        if len(rows):
            listed = ", ".join(str(numbers[row]) for row in rows[:_MOST_LISTED])
            more = f", and {len(rows) - _MOST_LISTED:,} more" if len(rows) > _MOST_LISTED else ""
            places = f"{noun}{'s' if len(rows) > 1 else ''} {listed}{suffix}{more}"
            yield f"Dropped {counted(len(rows), noun)} with {reason}: {places}."
