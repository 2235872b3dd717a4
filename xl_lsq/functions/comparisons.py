"""Comparisons: several fits side by side, of models, of x columns, of groups or of y columns."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ..cells.block import Block
from ..cells.error_cells import refuse_errors
from ..cells.limits import refuse_past
from ..cells.many_y import ManyY, read_many_y
from ..cells.observations import Observations, read_ranges
from ..cells.orientation import alongside
from ..cells.parsing.text import Kind
from ..cells.time.label_axis import LabelAxis
from ..cells.values import Cell, CellError, Grid, Result, figure_cell
from ..core.budget import WORK_PER_CALL, shared_budget
from ..core.errors import DIV0, NA, NUM, VALUE, LsqError, quoted
from ..core.inference.influence import leave_one_out_error
from ..core.inference.intervals import CLASSIC, Errors, t_ratios
from ..core.inference.statistics import statistic_or_nan
from ..core.inference.subsets import Search
from ..core.models.equations import ALL_DIGITS
from ..core.models.fit import Fit, Model, attempt, attempt_each
from ..core.models.linear import EXP, LINEAR, LOG, POWER
from ..core.models.names import NAMED_MODELS
from ..core.solver.batch import BatchFit, batch_fits
from ..core.solver.sample import Sample
from .declaration import worksheet_function
from .examples import BLOCK, Ref
from .findings import MOST_EXPLAINED, findings, findings_of_each, reading_notes
from .parameters import (
    Analysis,
    AnyModel,
    Modelled,
    Observed,
    StandardErrors,
    Weights,
    cells,
    with_one_x,
    word,
)

MAX_GROUPS, MAX_Y_COLUMNS, MAX_EACH_FIGURES = 10_000, 10_000, 50_000_000
_CURVES = ("quadratic", "exp", "power", "log")
_LINES = (LINEAR, EXP, POWER, LOG)  # which are solved in batches
_CRITERION = word("criterion", '"bic" (the default), "aic" or "adj_r2".', "bic", "aic", "adj_r2")


def _r2(fit: Fit) -> Cell:
    return figure_cell(statistic_or_nan(fit, "r2"))


def _compared(data: Observations) -> dict[str, Fit | LsqError]:
    """Data that allows no line allows none of the others, so that error is the whole result."""
    fits: dict[str, Fit | LsqError] = {"linear": LINEAR.fit(with_one_x(data.sample))}
    return fits | {name: attempt(NAMED_MODELS[name], data.sample) for name in _CURVES}


def _explain_best_model(data: Observations) -> list[str]:
    fits = [fit for fit in _compared(data).values() if isinstance(fit, Fit)]
    errors = np.array([leave_one_out_error(fit) for fit in fits])
    if np.isnan(errors).all():
        return reading_notes(data)
    best = fits[np.nanargmin(errors)]
    opening = f"The {best.model_name} model predicts best, so these are its findings."
    return [opening, *findings(Analysis(data, best))]


@worksheet_function(BLOCK, explain=_explain_best_model)
def compare(data: Observed) -> Result:
    """Five models side by side. The least leave-one-out error predicts best."""
    rows: Grid = [["Model", "Equation", "SSE", "R²", "Leave-one-out RMSE"]]
    for name, fit in _compared(data).items():
        if isinstance(fit, LsqError):
            rows.append([name, *[CellError(NA, fit.message)] * 4])
            continue
        left_out = figure_cell(Decimal(leave_one_out_error(fit)))
        equation = "y = " + fit.write_equation(ALL_DIGITS)
        rows.append([name, equation, figure_cell(fit.sse), _r2(fit), left_out])
    return rows


@worksheet_function(Ref("B1:B7"), Ref("C1:E7"))
def select(
    y: Annotated[Block, cells("y", "One column of y.")],
    x: Annotated[Block, cells("x", "The columns to choose among.")],
    criterion: Annotated[str, _CRITERION],
) -> Result:
    """The best x columns at each size, with the best size marked. Stepwise past 15 columns."""
    data = read_ranges(y, x)
    search = Search(data.sample)
    if not (subsets := search.best_subsets()):
        raise LsqError(DIV0, "No x column leaves a row to spare.")
    scores = [search.scores(subset) for subset in subsets]

    def cost(index: int) -> Decimal:
        score: Decimal = getattr(scores[index], criterion)
        if not subsets[index].sse:
            return Decimal("-Infinity")
        return score.copy_negate() if criterion == "adj_r2" else score

    best = min(range(len(subsets)), key=cost)
    heading = "Predictors (stepwise)" if search.is_stepwise else "Predictors"
    rows: Grid = [["Size", heading, "R²", "Adjusted R²", "AIC", "BIC", "Best"]]
    for index, (subset, score) in enumerate(zip(subsets, scores, strict=True)):
        names = ", ".join(data.predictors[column].name for column in sorted(subset.columns))
        rows.append([float(len(subset.columns)), names, *map(figure_cell, score), index == best])
    return rows


def _members(labels: Block) -> dict[Cell, NDArray[np.intp]]:
    """Each group's rows, in order of first appearance. Case is ignored, as in Excel."""
    [cells], kinds = labels.transposed().rows(), labels.kinds()
    some_row = dict(zip(cells, range(len(cells)), strict=True))
    groups: dict[Cell, tuple[int, Cell]] = {}
    numbers: dict[Cell, int] = {}
    for label, row in some_row.items():
        # NA is more often North America than a gap, here.
        key = label.strip().casefold() if isinstance(label, str) else label
        if kinds[row, 0] == Kind.NUMBER_TEXT:
            key = float(labels.numbers[row, 0])
        numbers[label] = (
            -1 if key in (None, "") else groups.setdefault(key, (len(groups), label))[0]
        )
        if len(groups) > MAX_GROUPS:
            raise LsqError(NUM, f"There are more groups than the limit, which is {MAX_GROUPS:,}.")
    codes = np.fromiter(map(numbers.get, cells), np.int16, len(cells))
    order = np.argsort(codes, kind="stable")
    parts = np.split(order, np.searchsorted(codes[order], range(len(groups))))[1:]
    return {label: parts[number] for number, label in groups.values()}


def _groups(groups: Block, data: Observations) -> tuple[str, dict[Cell, Sample]]:
    """The heading of the labels, and each group's rows."""
    refuse_errors([groups])
    if min(groups.shape) > 1:
        raise LsqError(VALUE, "groups must be one column or row.")
    labels = alongside(data.variables.y, groups, data.variables.runs_across, "groups")
    sample, heading = data.sample, labels.label(data.start - 1, 0) if data.start else ""
    labels = labels[data.start :]
    members = _members(labels if sample.kept is None else labels[sample.kept])
    if sample.has_categories and len(data.predictors) == 1:
        sample = _with_months_as_time(data, members.values())
    samples = {label: sample.keeping(rows) for label, rows in members.items()}
    if data.variables.x is None:
        for label, group in samples.items():
            counted = replace(group, x=np.arange(1.0, group.n + 1)[None])
            samples[label] = counted.weighted_by(group.weighting) if group.weighting else counted
    return heading or "Group", samples


def _with_months_as_time(data: Observations, groups: Iterable[NDArray[np.intp]]) -> Sample:
    """Jan to Dec for each region are time within it, though they repeat in the column."""
    sample, timed = data.sample, data.over_time()
    levels = np.arange(1, len(sample.x) + 1) @ sample.x
    if any(len(set(levels[rows].tolist())) < len(rows) for rows in groups):
        return sample
    axis = timed.predictors[0].axis
    if not (isinstance(axis, LabelAxis) and axis.cycle):
        name = quoted(data.predictors[0].name)
        raise LsqError(
            VALUE,
            f"No group has a word of {name} twice, so each fit would be perfect.",
        )
    return replace(timed.sample, x=(timed.sample.x - 1) % axis.cycle + 1)


def _fitted_figures(
    model: Model, samples: Sequence[Sample | LsqError], errors: Errors | None = None
) -> tuple[tuple[str, ...], Grid]:
    """The coefficients' names, and for each sample: those, their t if `errors` is given, and R².

    If every fit failed, the first failure is the whole result.
    """
    readable = [sample for sample in samples if isinstance(sample, Sample)]
    line = next((line for line in _LINES if line is model and errors in (None, CLASSIC)), None)
    batch = batch_fits(readable, logs_x=line.logs_x, logs_y=line.logs_y) if line else {}
    # Sandwich errors are about as much work again as the fits.
    limit = WORK_PER_CALL if errors in (None, CLASSIC) else WORK_PER_CALL / 2
    others = iter(attempt_each(model, [s for i, s in enumerate(readable) if i not in batch], limit))
    found = (batch.get(index) or next(others) for index in range(len(readable)))
    fits = [next(found) if isinstance(sample, Sample) else sample for sample in samples]
    first = next((fit for fit in fits if not isinstance(fit, LsqError)), fits[0])
    if isinstance(first, LsqError):
        raise first
    names = first.names if isinstance(first, Fit) else (line or LINEAR).names(readable[0])

    def figures(fit: BatchFit | Fit | LsqError) -> list[Cell]:
        if isinstance(fit, BatchFit):
            return [*fit.coefficients, *(fit.t_ratios if errors else ()), fit.r2]
        if isinstance(fit, Fit):
            t = t_ratios(fit, errors)[2] if errors else ()
            return [*map(figure_cell, [*fit.coefficients, *t]), _r2(fit)]
        return [_failure(fit)] * (len(names) * (2 if errors else 1) + 1)

    return names, list(map(figures, fits))


def _failure(error: LsqError) -> Cell:
    return CellError(NA if error.code == DIV0 else error.code, error.message)


@shared_budget()
def _explain_groups(groups: Block, modelled: tuple[Observations, Model]) -> list[str]:
    data, model = modelled
    samples = _groups(groups, data)[1]
    fits = (
        (f"{label:.15g}" if isinstance(label, float) else str(label), attempt(model, sample))
        for label, sample in samples.items()
    )
    return [*reading_notes(data), *findings_of_each(fits, len(samples), "group", data)]


@worksheet_function(Ref("E1:E7"), BLOCK, explain=_explain_groups)
def by(
    groups: Annotated[Block, cells("groups", "A column that names each row's group.")],
    modelled: Modelled,
) -> Result:
    """A separate fit for each group: its name, coefficients, R² and number of rows."""
    data, model = modelled
    heading, samples = _groups(groups, data)
    if not samples:
        raise LsqError(DIV0, "No row has both a group and numbers.")
    names, figures = _fitted_figures(model, list(samples.values()))
    pairs = zip(samples.items(), figures, strict=True)
    body = ([label, *own, float(sample.n)] for (label, sample), own in pairs)
    return [[heading, *names, "R²", "n"], *body]


def _samples(data: ManyY, count: int) -> list[Sample | LsqError]:
    """The first so many y columns, or why each could not be read."""
    samples: list[Sample | LsqError] = []
    for j in range(count):
        try:
            samples.append(data.sample(j))
        except LsqError as error:
            samples.append(error)
    return samples


def _explain_each(
    ys: Block, x: Block, model: Model, weights: Block | None, errors: Errors
) -> list[str]:
    data = read_many_y(ys, x, weights)
    samples = _samples(data, min(count := len(data.names), MOST_EXPLAINED))
    fits = iter(attempt_each(model, [s for s in samples if isinstance(s, Sample)]))
    named = (
        (data.label(j), next(fits) if isinstance(s, Sample) else s) for j, s in enumerate(samples)
    )
    return [*reading_notes(data.shared), *findings_of_each(named, count, "column", data.shared)]


@worksheet_function(Ref("B1:D7"), Ref("A1:A7"), explain=_explain_each)
def each(
    ys: Annotated[Block, cells("ys", "A column for each y. A gap drops its row for that y alone.")],
    x: Annotated[Block, cells("x", "One or more columns of x, the same for every y.")],
    model: AnyModel,
    weights: Weights,
    errors: StandardErrors,
) -> Result:
    """A separate fit for each y column: its name, coefficients, their t, R² and number of rows."""
    data = read_many_y(ys, x, weights)
    refuse_past(MAX_Y_COLUMNS, len(data.names), "ys", "columns")
    shared = data.shared.sample
    figures_read = len(data.names) * shared.n * (len(shared.x) + 1 + (weights is not None))
    refuse_past(MAX_EACH_FIGURES, figures_read, "This fit", "for y cells times coefficients")
    samples = _samples(data, len(data.names))
    names, figures = _fitted_figures(model, samples, errors)
    rows: Grid = [["Name", *names, *(f"{errors.statistic} of {name}" for name in names), "R²", "n"]]
    for name, sample, own in zip(data.names, samples, figures, strict=True):
        rows.append([name, *own, float(sample.n) if isinstance(sample, Sample) else own[0]])
    return rows
