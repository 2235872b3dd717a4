"""Functions that set out one fit as a table."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated

import numpy as np

from ..cells.block import Block
from ..cells.error_cells import refuse_errors
from ..cells.observations import Observations
from ..cells.values import (
    NOT_AVAILABLE,
    Cell,
    Grid,
    Result,
    figure_cell,
    figure_grid,
    number_array,
    number_grid,
)
from ..core.arithmetic.decimals import UNDEFINED, ZERO, Floats, precise
from ..core.errors import NA, NUM, VALUE, LsqError
from ..core.inference.influence import flags
from ..core.inference.intervals import CLASSIC, COEFFICIENT_COLUMNS, Errors, coefficient_table
from ..core.inference.statistics import statistic_or_nan
from ..core.models import generalised
from ..core.models.curve import Role
from ..core.models.fit import Fit
from ..core.textbook.worked import FORMS, worked_columns
from .declaration import worksheet_function
from .examples import BLOCK, Ref
from .parameters import (
    Analysed,
    Analysis,
    Level,
    Line,
    Observed,
    StandardErrors,
    cells,
    word,
)

RESIDUAL_COLUMNS = ("Fitted", "Residual", "Studentized", "Leverage", "Cook's distance", "Flag")
_FORM = word(
    "form",
    '"basic" (the default), "full" to add y², ŷ and the residual, or "centred".',
    *FORMS,
)
_COVARIANCE = cells(
    "covariance", "The errors' covariance, with a row and a column for each row of data."
)
_FLAGS = ("", "outlier", "influential", "outlier, influential")


@worksheet_function(BLOCK)
def table(line: Line, form: Annotated[str, _FORM]) -> Result:
    """The worked table of a straight line: x, y, xy, x² and residual², then a row of sums."""
    headings, columns, sums = worked_columns(line.fit, form)
    return number_array(np.vstack([np.column_stack(columns), sums])).under(headings)


def _coefficients(fit: Fit, level: float, errors: Errors) -> Grid:
    rows = zip(fit.names, figure_grid(coefficient_table(fit, level, errors)), strict=True)
    return [["Term", *COEFFICIENT_COLUMNS], *([name, *row] for name, row in rows)]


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
        [Decimal(regression_df), sst - sse if regression_df else ZERO, mean_square, f, p],
        [Decimal(fit.df), sse, sse / fit.df if fit.df else UNDEFINED],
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


@worksheet_function(BLOCK)
def residuals(analysis: Analysed) -> Result:
    """Each row's fit, residual, studentized residual, leverage, Cook's distance and flag."""
    data, fit = analysis
    found, inference = flags(fit), fit.inference
    flag_numbers = found.is_outlier + 2 * found.is_influential
    figures = [
        fit.predict(fit.sample.x),
        fit.residuals,
        inference.studentized_residuals,
        inference.leverages,
        inference.cooks_distances,
        flag_numbers,
    ]
    rows = number_array(np.column_stack(figures), NOT_AVAILABLE)
    for number, flag in enumerate(_FLAGS):
        rows.put(flag, np.s_[flag_numbers == number, -1])
    return data.row_for_row(RESIDUAL_COLUMNS, rows)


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
    fit = generalised.generalised_fit(data.sample, _covariance_of_used_rows(covariance, data))
    return _coefficients(fit, level, CLASSIC)
