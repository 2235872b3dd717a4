"""Working through long columns a block at a time, so that the work stays in the cache."""

import numpy as np

from .decimals import Floats

# The longest dot product that OpenBLAS takes without waking its threads.
LONGEST_BLOCK = 10_000

# glibc keeps freed memory up to twice the largest block yet freed. Without this one, temporaries
# would be faulted in afresh at each step, which takes as long as their arithmetic.
np.empty(2_000_000)


def row_blocks(n: int, columns: int) -> list[slice]:
    """Slices of the rows, short enough for this many columns to stay in the cache.

    Each is a whole number of cache lines, so that arrays of blocks stay aligned.
    """
    height = LONGEST_BLOCK if columns <= 12 else 4096
    return [slice(start, min(start + height, n)) for start in range(0, n, height)]


def aligned_empty(rows: int, length: int) -> Floats:
    """An array that starts on a cache line, which vector instructions are quicker for."""
    memory = np.empty(rows * length + 8)
    start = -memory.__array_interface__["data"][0] % 64 // 8
    return memory[start : start + rows * length].reshape(rows, length)
