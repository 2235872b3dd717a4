"""The data in plain doubles, for a search that only chooses which exact fit to make."""

from typing import NamedTuple, Self

import numpy as np

from ..arithmetic.decimals import Floats
from ..solver.sample import Sample


class Standardised(NamedTuple):
    columns: Floats  # a row for each x and last for y: centred, weighted, and of length 1 or 0
    lengths: Floats  # each one's weighted standard deviation
    shares: Floats  # each observation's part of the total weight

    @classmethod
    def of(cls, sample: Sample) -> Self:
        shares = (
            np.ones(sample.n) if sample.weights is None else sample.weights / sample.weights.max()
        )
        shares /= shares.sum()
        columns = np.vstack([sample.x, sample.y]) / 2  # so that no difference overflows
        columns -= columns[:, [int(shares.argmax())]]
        peaks = np.maximum(columns.max(axis=1), -columns.min(axis=1))
        columns /= np.where(peaks > 0, peaks, 1)[:, None]
        columns -= (columns @ shares)[:, None]
        columns *= np.sqrt(shares)
        lengths = np.sqrt(np.vecdot(columns, columns))
        columns /= np.where(lengths > 0, lengths, 1)[:, None]
        return cls(columns, 2 * lengths * peaks, shares)
