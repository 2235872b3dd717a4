"""What the solver draws on a call's budget. Each pass is paid for before it starts."""

import math

from ..budget import WORK_PER_CALL, Budget, current_budget, is_patient
from ..errors import NUM, LsqError

_WORK_OF_AN_OUTPUT = 8  # for each figure, of the slowest, which is LSQ_CHECK
_SLICES_FOR_RANK = 5
_FITS = "These fits are more work than one formula may take. Use fewer rows or terms."
_DIGITS = (
    "The terms so nearly repeat each other, or fit y so closely, that the digits needed are more "
    "work than one formula may take. Use fewer terms or rows, or xl_lsq.fit in Python."
)


def first_slices(terms: int, rows: float = math.inf) -> int:
    """With many terms a second elimination is dear, and better sums at the start often save it.

    With fewer rows than terms, some terms are dependent, and it takes all the digits to show that.
    """
    return 1 if terms <= 100 else 2 if rows >= terms else _SLICES_FOR_RANK


def _work(terms: int, rows: int, slices: int, *, is_first: bool) -> tuple[float, float]:
    """That of the elimination, and that of each row, fitted to measured times."""
    size = terms + 2
    sliced = size * (slices + 1)
    # The first pass has half the digits, but pays for reading the rows and for their residuals.
    step = 22 * is_first + 30 * (not is_first or slices == _SLICES_FOR_RANK)
    start = 2.5e4 + 7e3 * min(terms - 1, 9)  # a line has short cuts
    elimination = start + size * size * (500 + min(size, rows) * step)
    return elimination, sliced * (0.3 + sliced / 330) + 7 * size * is_first


def refuse_too_long(terms: int, rows: int, work_per_figure: float = 0) -> None:
    """`work_per_figure` is that of making the terms, where they are not simply read."""
    elimination, per_row = _work(terms, rows, first_slices(terms), is_first=True)
    most = (WORK_PER_CALL - elimination) / (
        per_row + (work_per_figure + _WORK_OF_AN_OUTPUT) * terms
    )
    if rows > most and not is_patient():
        raise LsqError(
            NUM,
            f"A formula or button fits {terms} terms to at most {int(most):,} rows, and there are "
            f"{rows:,}. Use fewer, or xl_lsq.fit in Python.",
        )


def pay_for_a_pass(budget: Budget, terms: int, rows: int, slices: int, *, is_first: bool) -> None:
    if is_patient():
        return
    elimination, per_row = _work(terms, rows, slices, is_first=is_first)
    work = elimination + rows * per_row
    if is_first and work + _WORK_OF_AN_OUTPUT * terms * rows > WORK_PER_CALL:
        refuse_too_long(terms, rows)
    budget.spend(work, _FITS if is_first and rows >= terms else _DIGITS)


def pay_for_moments(rows: int) -> None:
    """A small charge, which matters only where many fits share a budget."""
    if not is_patient():
        current_budget().spend(5e4 + 10 * rows, _FITS)


def pay_for_long_products(count: int) -> None:
    """Those of double-doubles, where doubles would lose too many digits."""
    if not is_patient():
        current_budget().spend(4 * count, _DIGITS)
