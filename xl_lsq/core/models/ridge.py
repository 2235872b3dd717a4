"""Ridge regression: the least SSE + λ·Σ(b·s)², where s is each x's standard deviation."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial

import numpy as np

from ..arithmetic.blocks import row_blocks
from ..arithmetic.decimals import Floats, precise
from ..solver import derived_sums
from ..solver.normal_equations import Solution, solve
from ..solver.sample import Sample
from .fit import Fit, require_rows, require_size
from .linear import LinearModel
from .linear_curves import LinearCurve
from .standardised import Standardised
from .uncertainty import Inference

# The penalties that are tried first, over the total weight, and how finely the best is refined.
_DECADES = np.arange(-10, 4.1, 0.5)
_ZOOMS, _POINTS_IN_A_ZOOM = 3, 11


@dataclass(frozen=True)
class _RidgeCurve(LinearCurve):
    penalised: Solution

    @cached_property
    @precise
    def effective_rank(self) -> Decimal:
        """The trace of the hat matrix, which is that of (XᵀWX + Λ)⁻¹XᵀWX."""
        sums = self.penalised.design.cross_products(slices=1).sums
        return Decimal((self.penalised.elimination.inverse * sums[:-1, :-1]).sum())


def _shrunk(start: LinearCurve, penalty: Decimal) -> LinearCurve:
    if not penalty:
        return start.with_coefficients(start.coefficients)
    design = start.regression.solution.design
    if not start.sse:
        design.cross_products(slices=3)  # the SSE is then all from the penalty, and may be tiny
    found = solve(design, partial(derived_sums.penalised, design, penalty))
    parts = found.coefficients, start.regression, found.working, start.write
    return _RidgeCurve(start.sample, start.names, *parts, found)


@np.errstate(all="ignore")
def _best_penalty(sample: Sample) -> float:
    """That with the least leave-one-out error, over the total weight.

    One decomposition gives every row's error under each penalty: its residual over 1 − leverage.
    """
    data = Standardised.of(sample)
    x, y = data.columns[:-1], data.columns[-1]
    variances, directions = np.linalg.eigh(x @ x.T)
    is_real = variances > 1e-13
    variances = variances[is_real]
    components = (directions[:, is_real] / np.sqrt(variances)).T @ x
    along = components @ y
    # What is outside the components is found first, so that a small penalty cancels nothing.
    residuals, slack = (
        y - along @ components,
        1 - data.shares - np.vecdot(components.T, components.T),
    )
    is_passed_through = slack < 1e-9
    residuals[is_passed_through] = slack[is_passed_through] = 0

    def errors(penalties: Floats) -> Floats:
        shrinkages = penalties[:, None] / (variances + penalties[:, None])
        totals = np.zeros(len(penalties))
        for rows in row_blocks(sample.n, len(penalties)):
            block = components[:, rows]
            left_out = (shrinkages * along) @ block + residuals[rows]
            left_out /= shrinkages @ block**2 + slack[rows]
            totals += np.vecdot(left_out, left_out)
        return np.nan_to_num(totals, nan=np.inf)

    decades = _DECADES
    for _ in range(_ZOOMS + 1):
        best, step = decades[errors(10**decades).argmin()], decades[1] - decades[0]
        decades = np.linspace(best - step, best + step, _POINTS_IN_A_ZOOM)
    with_none, with_best = errors(np.array([0, 10**best]))
    return 0.0 if is_real.all() and with_none <= with_best else float(10**best)


@dataclass(frozen=True)
class Ridge:
    name: str = "ridge"
    penalty: float | None = None  # None to choose it by leave-one-out

    @precise
    def fit(self, sample: Sample) -> Fit:
        require_size(sample, self)
        require_rows(sample, self, 3 if self.penalty is None else 2)
        # With a penalty, there may be more terms than rows.
        plain = LinearModel(self.name, needs_a_row_for_each_term=False, lends_its_sums=True)
        start = plain.curve(sample)
        if self.penalty is None:
            total_weight = sample.n if sample.weights is None else float(sample.weights.sum())
            chosen = f"{_best_penalty(sample) * total_weight:.3g}"  # so that it can be typed
            penalty, notes = float(chosen), [f'Leave-one-out chose the penalty: "ridge {chosen}".']
        else:
            penalty, notes = self.penalty, []
        curve = _shrunk(start, Decimal(penalty))
        return Fit(self.name, curve, Inference(curve), notes=tuple(notes))
