"""A limit on the work of one call. Work is counted and not timed, so that answers repeat."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

from .errors import NUM, LsqError

# A unit is one arithmetic operation on one row, with its derivative.
WORK_PER_CALL = 5e8
_SEARCH = (
    "The search for this curve reached its limit of work. "
    "Give starting values, or use fewer rows or parameters."
)
_ROWS_IN_A_START = 3000  # starting a fit is about as much work as this many more rows
_FITS_TO_JUDGE_BY, _SHARE_TO_JUDGE_BY = 10, 0.05
_P = ParamSpec("_P")
_Item = TypeVar("_Item")
_Found = TypeVar("_Found")


@dataclass
class Budget:
    limit: float = WORK_PER_CALL
    spent: float = 0

    @property
    def is_exhausted(self) -> bool:
        return self.spent > self.limit

    def spend(self, work: float, refusal: str = _SEARCH) -> None:
        self.spent += work
        if self.is_exhausted:
            raise LsqError(NUM, refusal)


_SHARED: ContextVar[Budget | None] = ContextVar("budget", default=None)
_IS_PATIENT = ContextVar("is_patient", default=False)


def current_budget() -> Budget:
    return _SHARED.get() or Budget()


def budget_for_a_fit(rows: int) -> Budget:
    """Already charged for sorting the rows before the search, and for the statistics after it."""
    budget = current_budget()
    budget.spend(2e5 + 60 * rows)
    return budget


@contextmanager
def shared_budget(limit: float = WORK_PER_CALL) -> Iterator[Budget]:
    """Every fit within draws on the one budget."""
    token = _SHARED.set(budget := Budget(limit))
    try:
        yield budget
    finally:
        _SHARED.reset(token)


def map_within_budget(
    fit: Callable[[_Item], _Found],
    items: Sequence[_Item],
    row_counts: Sequence[int],
    refusal: Callable[[int], str],
    limit: float = WORK_PER_CALL,
    *,
    are_alike: bool = False,
) -> list[_Found]:
    """Fits that share one budget, and stop as soon as it is plain that it will not do.

    `refusal` is given about how many of them it would pay for. If they `are_alike`, as those of one
    series are, the first is enough to judge by.
    """
    found: list[_Found] = []
    total, so_far = sum(row_counts) + _ROWS_IN_A_START * len(items), 0
    with shared_budget(limit) as budget:
        for item, rows in zip(items, row_counts, strict=True):
            try:
                found.append(fit(item))
            except LsqError:
                if not budget.is_exhausted:
                    raise
            so_far += rows + _ROWS_IN_A_START
            expected = budget.spent * total / so_far
            can_judge = len(found) >= _FITS_TO_JUDGE_BY or budget.spent > _SHARE_TO_JUDGE_BY * limit
            # The fewer fits there have been, the less typical they may be.
            leeway = 0 if are_alike else max(len(found), 1) ** -0.5
            if budget.is_exhausted or (can_judge and expected > limit * (1 + leeway)):
                raise LsqError(NUM, refusal(max(int(0.8 * len(items) * limit / expected), 1)))
    return found


def patiently(function: Callable[_P, _Found]) -> Callable[_P, _Found]:
    """For a caller that keeps no spreadsheet waiting: the linear solver's work is not counted."""

    @functools.wraps(function)
    def run(*args: _P.args, **kwargs: _P.kwargs) -> _Found:
        token = _IS_PATIENT.set(True)
        try:
            return function(*args, **kwargs)
        finally:
            _IS_PATIENT.reset(token)

    return run


def is_patient() -> bool:
    return _IS_PATIENT.get()
