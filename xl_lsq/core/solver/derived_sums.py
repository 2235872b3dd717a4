"""A problem's sums of products from those of another, with no second pass over the rows.

Each function is for `solve`, which gives it `slices`. The terms are plain columns.
"""

from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.cross_products import CrossProducts
from ..arithmetic.decimals import ONE, ZERO, dot, rough_root
from ..arithmetic.double_double import DOUBLE_DOUBLE_ROUNDING
from .design import Design
from .scaling import Axis
from .terms import Columns
from .work import first_slices

_MOST_CANCELLATION = 10**6


def penalised(design: Design, penalty: Decimal, slices: int) -> CrossProducts:
    """The design's sums, with the penalty times each term's variance added to its square."""
    given, accuracy = design.cross_products(slices)
    sums, share, growth = given.copy(), penalty * Decimal(design.weight_scale) / given[0, 0], ONE
    for j in range(1, len(sums) - 1):
        if square := given[j, j]:
            sums[j, j] += share * (square - given[0, j] ** 2 / given[0, 0])
            growth = max(growth, square * (1 + 4 * share) / sums[j, j])
    return CrossProducts(sums, accuracy * growth)


def masked(design: Design, is_free: NDArray[np.bool_], slices: int) -> CrossProducts:
    """With zeros for each term that is not free, which the solver then drops."""
    sums, accuracy = design.cross_products(slices)
    sums, bound = sums.copy(), np.flatnonzero(~is_free) + 1
    sums[bound] = sums[:, bound] = ZERO
    return CrossProducts(sums, accuracy)


def of_differences(
    whole: Design, mix: Design, others: list[int], last: int, slices: int
) -> CrossProducts:
    """`mix` holds y and the `others` of x, each less the `last` x.

    Its own sums are taken where those of `whole` cancel, or have proved too rough.
    """
    if slices > first_slices(len(mix.sample.x)):
        return mix.cross_products(slices)
    sums, accuracy = whole.cross_products(slices)
    old, new, rows = axes_of(whole), axes_of(mix), sums.tolist()
    # Each new working column is a sum of the constant, its old one and the last x's.
    recipes = {0: ([0], [ONE])}
    for j in (*others, len(old) - 1):
        shares = [old[j].origin - old[last].origin - new[j].origin, old[j].unit, -old[last].unit]
        recipes[j + 1] = [0, j + 1, last + 1], [share / new[j].unit for share in shares]
    found, growth = np.full(sums.shape, ZERO), ONE
    for j, (parts, shares) in recipes.items():
        with_old = [dot(shares, column) for column in zip(*(rows[k] for k in parts), strict=True)]
        for i, (own_parts, own_shares) in recipes.items():
            if i <= j:
                found[i, j] = found[j, i] = dot(own_shares, (with_old[k] for k in own_parts))
        bound = dot(map(abs, shares), (rough_root(rows[k][k]) for k in parts)) ** 2
        if not found[j, j] * _MOST_CANCELLATION > bound:
            return mix.cross_products(slices)
        growth = max(growth, bound / found[j, j])
    return CrossProducts(found, (accuracy + DOUBLE_DOUBLE_ROUNDING) * growth)


def axes_of(design: Design) -> list[Axis]:
    assert isinstance(design.terms, Columns)
    return [*design.terms.axes, design.response]
