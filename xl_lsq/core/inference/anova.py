"""F tests between nested least-squares fits."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ..arithmetic.decimals import UNDEFINED, ZERO, Decimals, Floats, precise
from ..errors import DIV0, NA, LsqError
from ..models.fit import Fit
from ..solver import rank
from ..solver.design import Design
from ..solver.normal_equations import solve
from ..solver.regression import Regression
from .intervals import f_tail


class FTest(NamedTuple):
    """Of some terms, on the fit's scale. F and p are NaN where there is nothing to test."""

    df: int
    sum_of_squares: Decimal
    f: Decimal
    p: Decimal

    @classmethod
    @precise
    def of(cls, df: int, sum_of_squares: Decimal, full: Regression) -> "FTest":
        if not (df and full.df and (sse := full.solution.sse)):
            return cls(df, sum_of_squares, UNDEFINED, UNDEFINED)
        f = sum_of_squares / df / (sse / full.df)
        return cls(df, sum_of_squares, f, Decimal(f_tail(float(f), df, full.df)))


@precise
def added_terms_test(reduced: Regression, full: Regression) -> FTest:
    if not (df := full.rank - reduced.rank) > 0:
        raise LsqError(DIV0, "x already explains the added columns, so there is nothing to test.")
    if not full.solution.sse:
        raise LsqError(DIV0, "The larger fit passes through every point, so F is undefined.")
    return FTest.of(df, max(reduced.solution.sse - full.solution.sse, ZERO), full)


@precise
def term_tests(fit: Fit, column_names: Sequence[str]) -> list[tuple[str, FTest]]:
    """The test for leaving out each term alone. A category's indicators are one term."""
    if fit.curve.anova.regression_mean_square.is_nan() and np.ptp(fit.sample.x, axis=1).any():
        raise LsqError(NA, f"The {fit.model_name} model does not define F and its p.")
    regression = fit.curve.regression
    if fit.sample.has_categories and (design := regression.solution.design).terms.pairs:
        regression = Regression(solve(_with_sum_contrasts(design)))
    solution, first = regression.solution, int(not regression.solution.design.has_constant)
    lengths = regression.standard_errors(Decimal(1))
    ratios = solution.coefficients[first:] / lengths
    dependencies = _dependencies(regression)
    tests = []
    for name, terms in _groups(fit, column_names):
        kept = [j - first for j in terms if solution.kept[j]]
        # A dropped term outside the group can stand in for some of it, once the group has gone.
        stand_ins = [d[first:][kept] / lengths[kept] for j, d in dependencies if j not in terms]
        stand_ins = [d for d in stand_ins if d.any()]
        if len(kept) == 1 and not stand_ins:
            df, sum_of_squares = 1, ratios[kept[0]] ** 2
        else:
            df, sum_of_squares = _wald(regression.unit_loadings[kept], ratios[kept], stand_ins)
        tests.append((name, FTest.of(df, sum_of_squares, regression)))
    return tests


def _with_sum_contrasts(design: Design) -> Design:
    """Beside an interaction, indicators would test a main effect at the base level alone."""
    sample, x = design.sample, design.sample.x.copy()
    for own in sample.columns():
        if sample.categories[own[0]] is not None:
            is_present = x[own].any(axis=1, keepdims=True)  # a level's rows may all have gaps
            x[own] -= is_present * (1 - x[own].sum(axis=0))
    return replace(design, sample=replace(sample, x=x))  # −1 keeps within the indicators' bounds


def _groups(fit: Fit, column_names: Sequence[str]) -> list[tuple[str, list[int]]]:
    """Each one's name, and its terms, which count from 1."""
    design = fit.curve.regression.solution.design
    names = fit.names[design.has_constant :]
    if not fit.sample.has_categories:
        return [(name, [j]) for j, name in enumerate(names, start=1)]
    column_of = {j: k for k, column in enumerate(fit.sample.columns()) for j in column}
    groups: dict[tuple[int, ...], list[int]] = {}
    for j, variables in enumerate([*zip(column_of), *design.terms.pairs], start=1):
        groups.setdefault(tuple(column_of[v] for v in variables), []).append(j)
    return [(" × ".join(column_names[k] for k in key), terms) for key, terms in groups.items()]


def _dependencies(regression: Regression) -> list[tuple[int, Decimals]]:
    """For each dropped term, the coefficients that make it from the others."""
    solution, found = regression.solution, []
    elimination, lengths = solution.elimination, solution.elimination.lengths
    whole = np.array(solution.design.unshifted_lengths([*lengths, ZERO]), object)
    for j in np.flatnonzero(~solution.kept[1:]) + 1:
        parts = np.array(elimination.auxiliary_coefficients[j], object)
        is_zero = rank.is_rounding(abs(parts) * lengths[:j], whole[j] + abs(parts) @ whole[:j])
        working = np.full((len(lengths), 1), ZERO)
        working[:j, 0], working[j] = np.where(is_zero, working[:j, 0], parts), Decimal(-1)
        found.append((int(j), solution.design.terms.to_users_units(working)[:, 0]))
    return found


def _wald(loadings: Floats, ratios: Decimals, stand_ins: list[Decimals]) -> tuple[int, Decimal]:
    """bᵀV⁻¹b, less what the stand-ins win back, with its degrees of freedom."""
    if not len(ratios):
        return 0, ZERO
    size = abs(ratios).max() or Decimal(1)
    sides = np.array([ratios / size, *(d / abs(d).max() for d in stand_ins)], float).T
    whitened = np.linalg.solve(np.asarray(np.linalg.qr(loadings.T, mode="r")).T, sides)
    effects, others = whitened[:, 0], whitened[:, 1:]
    others = others / np.linalg.norm(others, axis=0)
    won_back, _, count, _ = np.linalg.lstsq(others, effects, rcond=1e-9)
    left, df = effects - others @ won_back, len(ratios) - int(count)
    return df, Decimal(left @ left) * size * size if df else ZERO
