"""A first pass over every subset of the x columns, in doubles, to find the few that may be best.

A subset is a mask, with a bit for each column.
"""

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Decimals, Floats, rough_roots
from ..solver import rank
from ..solver.sample import Sample

# An SSE's error, as a share of the total, is taken to be below this over the least pivot.
_ROUNDING = 1e-11
# Indicators are zeros and ones, so one that is this close to the span of others is in it.
_DEPENDENT_INDICATOR = 1e-9


@np.errstate(all="ignore")
def contenders(sample: Sample, centred: Decimals, squares: Decimals) -> list[int]:
    """Each subset that leaves a degree of freedom, and that rounding could make best at its size.

    `centred` holds the sums of products of the variables and y, and `squares` those about zero.
    """
    sse, margins, ranks, masks = _every_subset(sample, centred, squares)
    is_sure, sizes = np.isfinite(margins), np.bitwise_count(masks)
    is_legal = (ranks < sample.n) & (sizes > 0)
    ceilings = np.full(sizes.max() + 1, np.inf)
    np.minimum.at(ceilings, sizes[is_legal & is_sure], (sse + margins)[is_legal & is_sure])
    return list(masks[is_legal & (sse - margins <= ceilings[sizes])].tolist())


def _every_subset(
    sample: Sample, centred: Decimals, squares: Decimals
) -> tuple[Floats, Floats, NDArray[np.intp], NDArray[np.intp]]:
    """Each one's SSE as a share of the total, a margin for its error, its least rank, and its mask.

    Each column doubles a stack of tableaus, so the widest go first, while the stack is short.
    """
    groups, categories = sample.columns(), sample.categories or (None,) * len(sample.x)
    is_words = [categories[group[0]] is not None for group in groups]
    order = sorted(range(len(groups)), key=lambda c: (not is_words[c], -len(groups[c])))
    variables = [*(j for column in order for j in groups[column]), -1]
    lengths = np.array([length or 1 for length in rough_roots(centred.diagonal())], object)
    correlations = (centred / lengths / lengths[:, None]).astype(float)
    sizes = (squares / lengths**2).astype(float)

    tableaus = correlations[np.ix_(variables, variables)][None]
    least_pivots, ranks, masks = np.ones(1), np.ones(1, np.intp), np.zeros(1, np.intp)
    for column in order:
        width = len(groups[column])
        rows, rest = tableaus[:, :width].copy(), tableaus[:, width:, width:]
        new_pivots, new_ranks = least_pivots.copy(), ranks.copy()
        for i, j in enumerate(groups[column]):  # a Cholesky factor, row by row
            rows[:, i] -= (rows[:, None, :i, i] @ rows[:, :i])[:, 0]
            pivots = rows[:, i, i].copy()
            is_kept = rank.is_plainly_independent(pivots, 1, sizes[j])
            is_dropped = pivots < _DEPENDENT_INDICATOR if is_words[column] else not centred[j, j]
            new_pivots = np.minimum(new_pivots, np.where(is_kept, pivots, is_dropped))
            new_ranks += is_kept
            rows[:, i] *= np.where(is_kept, pivots**-0.5, 0)[:, None]
        factor = rows[:, :, width:]
        tableaus = np.concatenate([rest, rest - factor.mT @ factor])
        least_pivots, ranks = np.append(least_pivots, new_pivots), np.append(ranks, new_ranks)
        masks = np.append(masks, masks | 1 << column)
    return tableaus[:, 0, 0], _ROUNDING / least_pivots, ranks, masks
