"""Fitting by small steps: gradient descent, LMS, and the Widrow–Hoff adaptive filter."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arithmetic.decimals import Floats
from ..errors import NUM, LsqError
from ..models.fit import never_varies, require_rows
from ..models.linear import LINEAR
from ..solver.sample import Sample

MAX_STEPS, MAX_PASSES = 100_000, 1_000_000
_STEPS_AT_A_GIVEN_RATE, _BLOCK = 100, 64
_RUNAWAY = 10  # errors this many times the size of y mean divergence


def _diverges(limit: float | None = None) -> LsqError:
    advice = f"below {limit:.3g}" if limit else "that is smaller"
    return LsqError(NUM, f"The updates diverge at this rate. Use one {advice}, or leave it out.")


class _Terms(NamedTuple):
    rows: Floats  # a row for each observation, starting with a one
    to_users: Floats  # turns weights on these terms into coefficients of the user's x


def _terms(sample: Sample, *, scaled: bool) -> _Terms:
    require_rows(sample, LINEAR, 1)
    rows, to_users = np.vstack([np.ones(sample.n), sample.x]), np.eye(len(sample.x) + 1)
    if scaled:
        means, spreads = sample.x.mean(axis=1), sample.x.std(axis=1)
        is_constant = np.ptp(sample.x, axis=1) == 0
        if is_constant.all():
            raise never_varies(sample)
        spreads[is_constant] = np.inf
        rows[1:] = (sample.x - means[:, None]) / spreads[:, None]
        to_users[0, 1:], to_users[1:, 1:] = -means / spreads, np.diag(1 / spreads)
    if not np.isfinite(np.vecdot(rows, rows)).all() or not np.isfinite(sample.y @ sample.y):
        raise LsqError(NUM, "The data is too large or too small to square.")
    return _Terms(np.ascontiguousarray(rows.T), to_users)


def _eigenvalue_range(rows: Floats) -> tuple[float, float]:
    """The least and greatest non-zero eigenvalues of XᵀX/n, the Hessian of the cost."""
    values = np.linalg.eigvalsh(rows.T @ rows / len(rows))
    return float(values[values > 1e-12 * values[-1]][0]), float(values[-1])


@np.errstate(all="ignore")
def gradient_descent(sample: Sample, rate: float | None, steps: int | None) -> Floats:
    """A row for each step from zero: SSE/n, then the coefficients."""
    rows, to_users = _terms(sample, scaled=rate is None)
    flattest, steepest = _eigenvalue_range(rows)
    if steps is None and rate is None:
        steps = int(np.ceil(np.log(1e-13) / np.log1p(-0.5 * flattest / steepest)))
        if steps > MAX_STEPS:
            raise LsqError(NUM, f"The x columns are too alike to converge in {MAX_STEPS:,} steps.")
    rate = rate or 0.5 / steepest
    if rate * steepest >= 2:
        raise _diverges(2 / steepest)
    # R from the QR factorisation of [X y] gives the same SSE as the data, in far fewer rows.
    triangle = np.linalg.qr(np.column_stack([rows, sample.y]), mode="r") / np.sqrt(sample.n)
    hessian, xy = rows.T @ rows / sample.n, sample.y @ rows / sample.n
    path = np.zeros((1 + (_STEPS_AT_A_GIVEN_RATE if steps is None else steps), rows.shape[1]))
    for before, after in zip(path, path[1:], strict=False):  # noqa: RUF007
        after[:] = before + rate * (xy - hessian @ before)
    errors = path @ triangle[:, :-1].T - triangle[:, -1]
    return np.column_stack([np.vecdot(errors, errors), path @ to_users.T])


def _updates(rows: Floats, rates: Floats, targets: Floats, weights: Floats) -> Floats:
    """Update `weights` in place for each row in turn, and give the error before each update.

    Within a block, each error depends on the earlier ones through a triangular system. Both
    `targets` and `weights` may have several columns, which are separate runs.
    """
    from scipy.linalg import blas

    errors, scaled_rows = np.empty_like(targets), rows * rates[:, None]
    for start in range(0, len(rows), _BLOCK):
        block, scaled = rows[start : start + _BLOCK], scaled_rows[start : start + _BLOCK]
        unaided = targets[start : start + _BLOCK] - block @ weights
        found = blas.dtrsm(1.0, (scaled @ block.T).T, unaided, lower=True, diag=True)
        errors[start : start + _BLOCK] = found
        weights += scaled.T @ found
    return errors


def _row_rates(rows: Floats, rate: float, is_normalised: bool) -> Floats:
    if not is_normalised:
        return np.full(len(rows), rate)
    if rate >= 2:
        raise _diverges(2)
    powers = np.vecdot(rows, rows)
    return np.where(powers > 0, rate / powers, 0)


def _refuse_runaway(errors: Floats, y: Floats) -> None:
    if not np.vecdot(errors, errors) <= _RUNAWAY**2 * np.vecdot(y, y):
        raise _diverges()


@np.errstate(all="ignore")
def least_mean_squares(
    sample: Sample, rate: float | None, passes: int | None, is_normalised: bool
) -> Floats:
    rows, to_users = _terms(sample, scaled=rate is None)
    size, passes = rows.shape[1], passes or (1 if rate else MAX_PASSES)
    if rate is None:
        # The least rate at which the start decays by e⁻¹⁴. A larger one favours the last rows.
        powers = np.vecdot(rows, rows)
        needed = 14 / (_eigenvalue_range(rows)[0] * passes * sample.n)
        rate = (
            min(needed * powers.mean(), 0.5) if is_normalised else min(needed, 0.5 / powers.max())
        )
    rates = _row_rates(rows, rate, is_normalised)
    if passes == 1:
        weights = np.zeros((size, 1))
        _refuse_runaway(_updates(rows, rates, sample.y[:, None], weights)[:, 0], sample.y)
    else:
        # A pass maps w to A·w + c, so many passes are a power of one matrix.
        one_pass, targets = np.eye(size + 1), np.zeros((sample.n, size + 1))
        targets[:, -1] = sample.y
        _updates(rows, rates, targets, one_pass[:-1])
        weights = np.linalg.matrix_power(one_pass, passes)[:-1, -1:]
    _refuse_runaway(sample.y - rows @ weights[:, 0], sample.y)
    coefficients: Floats = to_users @ weights[:, 0]
    return coefficients


@np.errstate(all="ignore")
def adaptive_filter(
    signal: Floats, desired: Floats, taps: int, rate: float | None, is_normalised: bool
) -> tuple[NDArray[np.bool_], Floats]:
    """Which rows have no gap among their taps, and for those the output, error and weights."""
    history = np.concatenate([np.zeros(taps - 1), signal])
    rows = np.lib.stride_tricks.sliding_window_view(history, taps)[:, ::-1]
    is_whole = ~(np.isnan(rows).any(axis=1) | np.isnan(desired))
    rows, desired = rows[is_whole], desired[is_whole]
    if rate is None:
        rate = 0.5 if is_normalised else 1 / (np.vecdot(rows, rows).max(initial=0) or 1)
    rates = _row_rates(rows, rate, is_normalised)
    errors = _updates(rows, rates, desired[:, None], np.zeros((taps, 1)))[:, 0]
    _refuse_runaway(errors, desired)
    weights = np.cumsum(rows * (rates * errors)[:, None], axis=0)
    outputs = np.concatenate([[0.0], np.vecdot(rows[1:], weights[:-1])])[: len(rows)]
    return is_whole, np.column_stack([outputs, errors, weights])
