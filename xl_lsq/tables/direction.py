"""Whether a table's observations run down its rows or across its columns."""

import numpy as np

from ..cells.block import Block
from ..cells.parsing.periods import parse_period
from ..cells.parsing.summaries import summary_in
from .cell_classes import CellClasses
from .outline import Outline, is_mostly_time

_FEWEST_PERIODS = 3


def runs_across(block: Block, cells: CellClasses, downwards: Outline) -> bool:
    """By the table's shape and header. `downwards` is its outline as a table that runs down."""
    rows = slice(downwards.rows.start, downwards.rows.stop)
    is_value = cells.is_value[rows]
    columns = np.flatnonzero(is_value.any(axis=0))
    is_wide = len(columns) > np.count_nonzero(is_value.any(axis=1))
    has_labels = (cells.is_word | cells.is_period)[rows, : columns[0]].any()
    names = 0
    for row in range(rows.start):
        words = [*filter(None, (block.label(row, j) for j in columns[cells.is_word[row, columns]]))]
        numbers = block.numbers[row, columns[cells.is_value[row, columns]]]
        periods = sum(map(bool, map(parse_period, words)))
        others = len(words) - periods - sum(map(bool, map(summary_in, words)))
        periods += len(numbers) * is_mostly_time(numbers)
        if periods >= min(_FEWEST_PERIODS, len(columns)) > 1 and periods > 2 * others:
            return bool(is_wide or (has_labels and periods >= _FEWEST_PERIODS))
        # A header names each column, and each differently.
        is_header = len(set(words)) == len(words) and 4 * len(words) >= 3 * len(columns)
        names = max(names, others if is_header or not has_labels else 0)
    # A short, wide table runs across, unless a header of words names its columns.
    return bool(is_wide and names < 2)
