"""A limit on the work of one call. Work is counted and not timed, so that answers repeat."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from ...errors import NUM, LsqError

# A unit is one arithmetic operation on one row, with its derivative.
WORK_PER_CALL = 5e8


@dataclass
class Budget:
    spent: float = 0

    @property
    def is_exhausted(self) -> bool:
        return self.spent > WORK_PER_CALL

    def spend(self, work: float) -> None:
        self.spent += work
        if self.is_exhausted:
            raise LsqError(
                NUM,
                "The search for this curve reached its limit of work. "
                "Give starting values, or use fewer rows or parameters.",
            )


_SHARED: ContextVar[Budget] = ContextVar("budget")


def budget_for_a_fit(rows: int) -> Budget:
    """Already charged for sorting the rows before the search, and for the statistics after it."""
    budget = _SHARED.get(Budget())
    budget.spend(4e5 + 60 * rows)
    return budget


@contextmanager
def shared_budget() -> Iterator[Budget]:
    """Every search within draws on the one budget."""
    token = _SHARED.set(budget := Budget())
    try:
        yield budget
    finally:
        _SHARED.reset(token)
