"""A stack of small regressions by modified Gram–Schmidt, with the whole stack in each call."""

import numpy as np

from ...arithmetic.decimals import Floats

_DEPENDENT = 1e-11


def regress_in_place(terms: Floats, y: Floats) -> Floats:
    """The coefficients. `terms` become orthonormal and `y` the residuals.

    A term that the earlier ones explain becomes zero, and so does its coefficient.
    """
    stack, count, _ = terms.shape
    sizes = np.abs(terms).max(axis=2)
    sizes[sizes == 0] = 1
    terms /= sizes[..., None]
    triangle, solution = np.empty((stack, count, count)), np.empty((stack, count))
    for j in range(count):
        unit = terms[:, j]
        length = np.sqrt(np.vecdot(unit, unit))
        triangle[:, j, j] = length = np.where(length < _DEPENDENT, np.inf, length)
        unit /= length[:, None]
        if j + 1 < count:
            triangle[:, j, j + 1 :] = shares = np.vecdot(terms[:, j + 1 :], unit[:, None])
            terms[:, j + 1 :] -= shares[..., None] * unit[:, None]
        solution[:, j] = share = np.vecdot(y, unit)
        y -= share[:, None] * unit
    for j in reversed(range(count)):
        if j + 1 < count:
            solution[:, j] -= np.vecdot(triangle[:, j, j + 1 :], solution[:, j + 1 :])
        solution[:, j] /= triangle[:, j, j]
    solution /= sizes
    return solution
