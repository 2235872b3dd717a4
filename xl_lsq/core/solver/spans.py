"""Bounds on a variable's values, found in as few passes over them as will do."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..arithmetic.blocks import LONGEST_BLOCK, row_blocks
from ..arithmetic.decimals import Floats

_SLACK = 1.001  # for rounding in a sum of squares
_ROWS_AS_ONE, _STRETCH = 80, 2**16


class Span(NamedTuple):
    """No value lies outside these. Both are NaN if any value is. Arrays of bounds will do too."""

    lowest: float
    highest: float
    rms: float = math.inf  # a bound on the root mean square

    @property
    def is_far_from_zero(self) -> bool:
        """Whether every value is within a factor of two of the midpoint."""
        return self.highest - self.lowest < 0.99 * abs(self.lowest / 2 + self.highest / 2)

    @property
    def is_moderate(self) -> Any:
        """Whether products of the values are safe from overflow and underflow."""
        size = abs(self.lowest) + abs(self.highest)
        return (size > 2.0**-100) & (size < 2.0**100)


def spans(variables: Floats) -> list[Span]:
    """A span for each variable. It is the exact min and max where centring or scaling needs it."""
    count, n = variables.shape
    if n > LONGEST_BLOCK and _are_interleaved(variables):
        return _interleaved_spans(variables)
    return [span_of(variables[j]) for j in range(count)]  # iter() would end with a slow IndexError


def span_of(values: Floats) -> Span:
    return _tight_span(values) if len(values) <= LONGEST_BLOCK else _quick_span(values)


def tight_spans(variables: Floats) -> list[Span]:
    """The exact min and max of each variable."""
    if variables.shape[1] > LONGEST_BLOCK and _are_interleaved(variables):
        return [Span(span.lowest, span.highest) for span in _interleaved_spans(variables)]
    return [*map(_tight_span, variables)]


def _tight_span(values: Floats) -> Span:
    if 0 < len(values) <= LONGEST_BLOCK:
        # argmin finds a NaN as min does, and on a short column it takes a third of the time.
        return Span(values.item(values.argmin()), values.item(values.argmax()))
    # A stretch at a time, so that the search for the greatest finds it in the cache.
    stretches = (values[start : start + _STRETCH] for start in range(0, len(values), _STRETCH))
    ends = np.array([(stretch.min(), stretch.max()) for stretch in stretches])
    return Span(float(ends.min(initial=np.inf)), float(ends.max(initial=-np.inf)))


def _are_interleaved(variables: Floats) -> bool:
    return len(variables) > 1 and variables.strides[1] != variables.itemsize


@np.errstate(all="ignore")
def _interleaved_spans(variables: Floats) -> list[Span]:
    """numpy is many times slower on strided data, so several rows are taken as one long row."""
    count, n = variables.shape
    ends, squares = [], np.zeros(count)
    for rows in row_blocks(n, count):
        block = variables.T[rows]
        block = block.reshape(-1, count * math.gcd(len(block), _ROWS_AS_ONE))
        ends += [end.reshape(-1, count) for end in (block.min(axis=0), block.max(axis=0))]
        squares += np.einsum("ij,ij->j", block, block).reshape(-1, count).sum(axis=0)
    tight = tight_spans(np.concatenate(ends).T.copy())
    found = zip(tight, _SLACK * np.sqrt(squares / n), strict=True)
    return [span._replace(rms=rms) if span.is_moderate else span for span, rms in found]


def _quick_span(values: Floats) -> Span:
    """The Euclidean norm bounds every value, and takes one pass where min and max take two."""
    subsample = values[:: len(values) // 16].tolist()
    if not Span(min(subsample), max(subsample)).is_far_from_zero:
        tail = values[: len(values) % LONGEST_BLOCK]
        blocks = values[len(tail) :].reshape(-1, LONGEST_BLOCK)
        with np.errstate(all="ignore"):
            length = _SLACK * math.sqrt(np.add.reduce(np.vecdot(blocks, blocks)) + tail @ tail)
        if (span := Span(-length, length, length / math.sqrt(len(values)))).is_moderate:
            return span
    return _tight_span(values)
