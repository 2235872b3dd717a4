"""Limits on the size of inputs and results."""

from ..core.errors import NUM, LsqError

MAX_ROWS = 10_000_000
MAX_CELLS = 25_000_000  # of a sheet, where each is a Python object for a while
# In a range that a sheet waits for. Words share no shapes, so each is slower than a date or sum.
MAX_TEXT_CELLS, MAX_TEXTS, MAX_WORDS = 5_500_000, 2_200_000, 1_300_000
MAX_FIGURES = 250_000_000  # of an array
MAX_RESULT_CELLS = 10_000_000


def refuse_past(limit: int, count: int, subject: str, noun: str) -> None:
    if count > limit:
        raise LsqError(NUM, f"{subject} has {count:,} {noun}, and the limit is {limit:,}.")


def refuse_too_large(rows: int, columns: int) -> None:
    refuse_past(MAX_RESULT_CELLS, rows * columns, "The result", "cells")
