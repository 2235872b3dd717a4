"""What `xl-lsq doctor` reports, for any spreadsheet."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from .core.errors import Refusal

# A check gives its finding, or refuses with how to mend the fault.
Check = Callable[[], str]


class Link(NamedTuple):
    name: str
    is_sound: bool
    finding: str


def links(checks: dict[str, Check], self_test: Check) -> Iterator[Link]:
    """The self-test runs only if all else is sound."""
    is_sound = True
    for name, check in checks.items():
        yield (link := _checked(name, check))
        is_sound &= link.is_sound
    if is_sound:
        yield _checked("Self-test", self_test)


def _checked(name: str, check: Check) -> Link:
    try:
        return Link(name, True, check())
    except Refusal as refusal:
        return Link(name, False, str(refusal))
