"""Sentences about how the data was read."""

from collections.abc import Iterator

from ..core.errors import counted, quoted
from .observations import Observations
from .stamps import stamp_of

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


def undated_stamps(data: Observations) -> Iterator[str]:
    for name, values in zip(data.sample.names, data.sample.x, strict=True):
        if stamp := stamp_of(values, ""):
            yield (
                f"{quoted(name)} looks like {stamp.value}, but a formula takes plain numbers, "
                "which step unevenly. Turn them into dates with DATE."
            )
