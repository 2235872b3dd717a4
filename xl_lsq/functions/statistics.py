"""Statistics: goodness of fit, standard errors and tests."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import Annotated

import numpy as np

from ..cells.block import Block
from ..cells.error_cells import refuse_errors
from ..cells.limits import refuse_past
from ..cells.observations import Observations, read_ranges
from ..cells.options import read_word
from ..cells.orientation import alongside, orient
from ..cells.time.label_axis import LabelAxis
from ..cells.values import (
    NOT_AVAILABLE,
    Cell,
    CellError,
    Grid,
    Result,
    figure_cell,
    figure_grid,
    number_grid,
)
from ..cells.weights import read_weighting
from ..core.arithmetic.decimals import UNDEFINED, Floats, precise
from ..core.errors import DIV0, NA, NUM, VALUE, LsqError
from ..core.inference.anova import added_terms_test, term_tests
from ..core.inference.intervals import CLASSIC, Errors, coefficient_table
from ..core.inference.statistics import STATISTICS, statistic, statistic_or_nan
from ..core.models import generalised
from ..core.models.curve import Role
from ..core.models.fit import Fit
from ..core.models.linear import LINEAR
from .declaration import worksheet_function
from .examples import BLOCK, Ref, X, Y
from .findings import findings
from .parameters import (
    Analysed,
    Analysis,
    Level,
    Observed,
    Paired,
    StandardErrors,
    Weights,
    cells,
)

MAX_TERMS_FITTED_TWICE = 150
_COVARIANCE = cells(
    "covariance", "The errors' covariance, with a row and a column for each row of data."
)


@worksheet_function(BLOCK)
def sse(analysis: Analysed) -> Result:
    """The sum of squared errors, in y's own units whatever the model."""
    return figure_cell(analysis.fit.sse)


@worksheet_function(BLOCK, "exp")
def rsq(analysis: Paired) -> Result:
    """R², the share of the variation in y that the fit explains."""
    return figure_cell(statistic(analysis.fit, "r2"))


@worksheet_function("se", BLOCK)
def stat(
    names: Annotated[Block, cells("name", f"One of {', '.join(STATISTICS)}. Or a range of them.")],
    analysis: Paired,
) -> Result:
    """A statistic of the fit, by name. A range of names gives a range of results."""

    def named(name: Cell) -> Cell:
        if isinstance(name, CellError):
            return name
        return figure_cell(statistic(analysis.fit, read_word(name, STATISTICS, "statistic")))

    def in_table(name: Cell) -> Cell:
        try:
            return CellError(NA, "There is no name here.") if name is None else named(name)
        except LsqError as error:
            return CellError(NA if error.code == DIV0 else error.code, error.message)

    height, width = names.shape
    if (height, width) == (1, 1):
        return named(names.cell(0, 0))
    return [[in_table(names.cell(i, j)) for j in range(width)] for i in range(height)]


def _coefficients(fit: Fit, level: float, errors: Errors) -> Grid:
    rows = zip(fit.names, figure_grid(coefficient_table(fit, level, errors)), strict=True)
    return [["Term", *errors.headings], *([name, *row] for name, row in rows)]


@worksheet_function(BLOCK)
def coef(analysis: Analysed, level: Level, errors: StandardErrors) -> Result:
    """Each coefficient with its standard error, t, p and confidence interval."""
    return _coefficients(analysis.fit, level, errors)


def _statistics(analysis: Analysis) -> Grid:
    data, fit = analysis

    def named(names: Iterable[tuple[str, str]]) -> Grid:
        return [[label, figure_cell(statistic_or_nan(fit, name))] for label, name in names]

    dropped = len(data.rows_with_gaps()) + len(data.rows_without_weight()) + len(data.subtotals)
    return [
        ["Statistic", "Value"],
        ["Multiple R", figure_cell(statistic_or_nan(fit, "r").copy_abs())],
        *named([("R Square", "r2"), ("Adjusted R Square", "adj_r2"), ("Standard Error", "se")]),
        ["Observations", float(fit.sample.n)],
        ["Rows dropped", float(dropped)],
        *named([("AIC", "aic"), ("BIC", "bic"), ("Durbin–Watson", "dw")]),
    ]


@precise
def _anova(fit: Fit) -> Grid:
    """On the fit's scale, so that F is the ratio of its mean squares."""
    title, (sst, total_df), sse, regression_df, mean_square = fit.curve.anova
    f, p = (statistic_or_nan(fit, name) for name in ("f", "p"))
    figures = [
        [Decimal(regression_df), sst - sse, mean_square, f, p],
        [df := Decimal(fit.effective_df), sse, sse / df if df else UNDEFINED],
        [Decimal(total_df), sst],
    ]
    rows = zip(("Regression", "Residual", "Total"), figure_grid(figures), strict=True)
    header: list[Cell] = [title + fit.scale.suffix, "df", "SS", "MS", "F", "p"]
    return [header, *([name, *row] for name, row in rows)]


def summary_sections(analysis: Analysis, level: float, errors: Errors) -> list[Grid]:
    """The statistics, the ANOVA and the coefficients, each under its own header."""
    fit = analysis.fit
    [inflation] = number_grid(fit.curve.variance_inflation[None], NOT_AVAILABLE)
    pairs = zip(fit.curve.roles, inflation, strict=True)
    factors = ["VIF", *("" if role is Role.INTERCEPT else factor for role, factor in pairs)]
    rows = zip(_coefficients(fit, level, errors), factors, strict=True)
    return [_statistics(analysis), _anova(fit), [[*row, factor] for row, factor in rows]]


@worksheet_function(BLOCK)
def summary(analysis: Analysed, level: Level, errors: StandardErrors) -> Result:
    """All that the Analysis ToolPak reports, with the rows dropped and each term's VIF."""
    sections = summary_sections(analysis, level, errors)
    rows, width = [row for section in sections for row in (*section, [])][:-1], len(sections[-1][0])
    return [[*row, *[""] * (width - len(row))] for row in rows]


@worksheet_function(Ref("B1:B7"), Ref("C1:E7"))
def anova(analysis: Analysed) -> Result:
    """The F test for leaving out each term, with a column of words as one term."""
    data, fit = analysis
    tests = term_tests(fit, [predictor.name for predictor in data.predictors])
    # FY23 and FY24 look like a category, but are fitted as time.
    trends = {p.name: f"{p.name} (trend)" for p in data.predictors if isinstance(p.axis, LabelAxis)}
    tests = [(trends.get(name, name), test) for name, test in tests]
    return [
        ["Term", "df", "SS", "F", "p"],
        *([name, float(test.df), *map(figure_cell, test[1:])] for name, test in tests),
        ["Residual", float(fit.df), figure_cell(fit.curve.anova.sse), "", ""],
    ]


def _nested_fits(y: Block, x: Block, added: Block, weights: Block | None) -> tuple[Fit, Analysis]:
    """Without the added columns and with them, both on the rows that have no gap in either."""
    weighting, variables = read_weighting(weights), orient(y, x, None)
    assert variables.x
    added = alongside(variables.y, added, variables.runs_across, "added")
    both = Block.side_by_side([variables.x, added])
    both = both if x.marks or added.marks else Block(both.numbers)
    both = both.transposed() if variables.runs_across else both
    data = read_ranges(y, both, None if weighting else weights)
    full = data.sample
    end = full.columns()[variables.x.shape[1]][0]
    refuse_past(MAX_TERMS_FITTED_TWICE, end, "x", "terms")
    reduced = replace(
        full, x=full.x[:end], names=full.names[:end], categories=full.categories[:end]
    )
    if weighting:
        reduced = reduced.weighted_by(weighting)
        full = replace(full, weights=reduced.weights)
    return LINEAR.fit(reduced), Analysis(data, LINEAR.fit(full))


@worksheet_function(
    Y, X, Ref("C2:D7"), explain=lambda *parameters: findings(_nested_fits(*parameters)[1])
)
def ftest(
    y: Annotated[Block, cells("y", "One column of y.")],
    x: Annotated[Block, cells("x", "The columns that both fits have.")],
    added: Annotated[Block, cells("added", "The columns to test.")],
    weights: Weights,
) -> Result:
    """F, both degrees of freedom and p, in a row, for adding some columns to x."""
    reduced, (_, full) = _nested_fits(y, x, added, weights)
    test = added_terms_test(reduced.curve.regression, full.curve.regression)
    return [[figure_cell(test.f), float(test.df), float(full.df), figure_cell(test.p)]]


def _covariance_of_used_rows(block: Block, data: Observations) -> Floats:
    refuse_errors([block])
    size, kept = block.shape[0], data.sample.kept
    used = np.arange(data.sample.n) if kept is None else kept
    if max(block.shape) > generalised.MAX_ROWS:
        raise LsqError(NUM, f"A covariance may have at most {generalised.MAX_ROWS:,} rows.")
    if block.shape[1] != size or not used.max(initial=0) < size <= data.every_row.n:
        raise LsqError(
            NA,
            f"The covariance must be {data.every_row.n} by {data.every_row.n}, like the data.",
        )
    if not np.isfinite(covariance := block.numbers[np.ix_(used, used)]).all():
        raise LsqError(VALUE, "The covariance must hold a number in every cell.")
    return covariance


@worksheet_function(Ref("J1:L3"), Ref("A2:B4"))
def gls(covariance: Annotated[Block, _COVARIANCE], data: Observed, level: Level) -> Result:
    """As LSQ_COEF, by generalised least squares, for errors with a known covariance."""
    refuse_past(MAX_TERMS_FITTED_TWICE, len(data.sample.x), "x", "terms")
    fit = generalised.generalised_fit(data.sample, _covariance_of_used_rows(covariance, data))
    return _coefficients(fit, level, CLASSIC)
