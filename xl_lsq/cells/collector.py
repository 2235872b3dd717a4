"""Pausing Python's garbage collector while many rows are built."""

import gc
from collections.abc import Callable
from typing import TypeVar

_R = TypeVar("_R")


def uncollected(job: Callable[[], _R]) -> _R:
    """Rows hold no cycles, yet the collector would walk them all again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return job()
    finally:
        if was_enabled:
            gc.enable()
