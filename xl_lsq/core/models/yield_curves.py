"""Nelson–Siegel and Svensson curves, where the data often fixes the curve but not its parameters.

Their SSE has several minima, and noise alone may decide which is lowest. It may also keep falling
towards a simpler curve. Either way the fitted yields are given, and no parameter is.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arithmetic.decimals import UNDEFINED, Floats
from ..errors import listed
from ..solver.sample import Sample
from .equations import number_text
from .fit import Fit
from .nonlinear import NonlinearCurve, NonlinearModel
from .partly_determined import PartlyDetermined
from .search.minimise import finished
from .search.problem import Minimum, Problem
from .search.projection import Candidates
from .search.rivals import allowance, are_elsewhere, valley_floors
from .uncertainty import LeastSquaresInference

_LONG = 3  # a τ of this many times the longest maturity may be running off to infinity
_USUAL_TAUS = np.array([1 / 15, 1 / 3])  # as shares of the longest maturity
_STEPS_TO_COMPARE, _MOST_GAPS_NAMED = 50, 5


class _Search(NamedTuple):
    model: NonlinearModel
    problem: Problem
    floors: Candidates
    least: Minimum | None

    @classmethod
    def of(cls, model: NonlinearModel, problem: Problem) -> "_Search":
        problem = replace(problem, formula=model.formula, domain=model.domain)
        assert model.grid
        floors = valley_floors(problem, model.grid)
        least = finished(problem, floors.parameters[0]) if len(floors.sse) else None
        return cls(model, problem, floors, least)


@np.errstate(all="ignore")
def fit_yield_curve(
    model: NonlinearModel, text: str, limits: Sequence[NonlinearModel], sample: Sample
) -> Fit | None:
    """`limits` are what the curve tends to as τs grow or meet. None if the curve is in doubt."""
    model.require_fittable(sample)
    search = _Search.of(model, problem := Problem.of(model.formula, model.domain, sample))
    if not (len(search.floors.sse) and np.ptp(sample.y)):
        return None
    best = min([search, *_at_limits(search, limits)], key=_least_sse)
    if best.least is None:
        return None
    curve = best.model.curve_with(best.least.parameters, sample)
    others, heights = search.floors
    margin = allowance(problem, best.least.sse)
    if best is search:
        errors = LeastSquaresInference(curve).standard_errors.astype(float)
        rivals = others[heights - heights[0] <= margin]
        if not len(rivals := are_elsewhere(problem, rivals, curve.parameters, errors)):
            return Fit(model.name, curve, LeastSquaresInference(curve))
        why = _rivalry(model, curve.parameters, rivals[0])
    else:
        rivals = others[heights - heights[0] + problem.sse(others[0]) <= best.least.sse + margin]
        why = "the fit keeps improving as a tau grows or two meet, so this is the limit it nears"
    # A curve to type needs τs that have neither run off nor met.
    example = curve.parameters
    if best is not search:
        example = problem.x[0, -1] * _USUAL_TAUS[np.cumsum(problem.domain.is_positive) - 1]
    for name, tau in _taus(model, example).items():
        text = text.replace(name, tau)
    gaps = _disputed(problem, curve, rivals, margin)
    spans = [f"from {first:g} to {last:g}" for first, last in gaps[:_MOST_GAPS_NAMED]]
    between = f", and {listed(spans)}, where the fits differ" if gaps else ""
    note = (
        "The data determines the fitted yields, but not the curve's "
        f'parameters: {why}. To get betas, type the curve with each tau fixed, as in "{text}". '
        f"Beyond the maturities{between}, no prediction is given."
    )
    names = tuple(parameter.name for parameter in model.parameters)
    beyond = (-np.inf, problem.x[0, 0]), (problem.x[0, -1], np.inf)
    alone = PartlyDetermined.of(curve, names, np.full(len(names), UNDEFINED), (*beyond, *gaps))
    return Fit(model.name, alone, LeastSquaresInference(alone), notes=(note,))


def _least_sse(search: _Search) -> float:
    return search.least.sse if search.least else np.inf


def _at_limits(search: _Search, limits: Sequence[NonlinearModel]) -> Iterator[_Search]:
    """Those that fit at least as well as any τs that were found."""
    problem, (parameters, sse) = search.problem, search.floors
    taus = parameters[sse <= 1.2 * sse[0]][:, problem.domain.is_positive]
    if search.least is None or taus.max() > _LONG * problem.x[0, -1]:
        ceiling = problem.ceiling(parameters[0])
        for limit in limits:
            if _least_sse(found := _Search.of(limit, problem)) <= ceiling:
                yield found


def _disputed(
    problem: Problem, curve: NonlinearCurve, rivals: Floats, margin: float
) -> list[tuple[float, float]]:
    """The longest steps between maturities, where a rival strays past the F test's margin."""
    x, factors = problem.x[0], np.minimum(problem.factors[1:], problem.factors[:-1])
    steps = np.sort(np.argsort(x[:-1] - x[1:], kind="stable")[:_STEPS_TO_COMPARE])
    steps = steps[x[steps] < x[steps + 1]]
    middles = (x[steps] + x[steps + 1])[None] / 2
    misses = np.abs(problem.formula.at(rivals, middles) - curve.predict(middles)) * factors[steps]
    return [(x[j], x[j + 1]) for j in steps[(misses > np.sqrt(margin)).any(axis=0)]]


def _taus(model: NonlinearModel, values: Floats) -> dict[str, str]:
    pairs = zip(model.parameters, values, strict=True)
    return {p.name: number_text(value, 3) for p, value in pairs if p.is_positive}


def _rivalry(model: NonlinearModel, best: Floats, rival: Floats) -> str:
    first, second = _taus(model, best), _taus(model, rival)
    return (
        f"it fits about as well with {listed([*first])} at {listed([*first.values()])} "
        f"as at {listed([*second.values()])}"
    )
