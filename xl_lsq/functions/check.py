"""LSQ_CHECK: what went wrong, or was left out, in plain words."""

from collections.abc import Iterable, Iterator

from ..cells.findings import dropped_rows, undated_stamps
from ..cells.values import OUT_OF_RANGE, Result, figure_cell
from ..core.errors import LsqError, counted, quoted
from ..core.inference.diagnostics import diagnoses
from ..core.inference.statistics import statistic
from ..core.models.fit import Fit
from .declaration import worksheet_function
from .examples import BLOCK
from .figures import several_slopes
from .parameters import Analysed, Analysis


def _table(sentences: Iterable[str]) -> Result:
    return [[sentence] for sentence in ("Finding", *sentences)]


def _undefined_figures(fit: Fit) -> Iterator[str]:
    for name, coefficient in zip(fit.names, fit.coefficients, strict=True):
        if coefficient.is_nan():
            yield f"{quoted(name)} is explained by the terms before it, so it shows #N/A."
        elif figure_cell(coefficient) == OUT_OF_RANGE:
            yield (
                f"The coefficient {quoted(name)} is too large or too small for a cell, so it "
                "shows #NUM!. Predictions are still right."
            )
    if figure_cell(fit.sse) == OUT_OF_RANGE:
        yield "The SSE is too large or too small for a cell, so it shows #NUM!."
    try:
        for name in ("r2", "f" if fit.is_linear else "se"):
            statistic(fit, name)
    except LsqError as error:
        yield error.message


def findings(analysis: Analysis) -> list[str]:
    data, fit = analysis
    return [*dropped_rows(data), *undated_stamps(data), *_undefined_figures(fit), *diagnoses(fit)]


def _formula_notes(fit: Fit) -> Iterator[str]:
    if not fit.has_slopes:
        yield "A typed curve has no slope, intercept or F, so they show #N/A."
    elif len(fit.slopes) > 1:
        yield several_slopes(fit)
    if fit.regression is None:
        yield "This model has no standard errors or tests, so they show #N/A."


@worksheet_function(BLOCK, on_error=lambda error: _table([f"{error.code}: {error}"]))
def check(analysis: Analysed) -> Result:
    """The cause of an error, the rows left out, and what the residuals say, in plain words."""
    found, fit = findings(analysis), analysis.fit
    used = counted(fit.sample.n, fit.sample.numbering.noun)
    summary = f"The fit uses {used}." if found else f"No problems found in {used}."
    return _table([*found, " ".join([summary, *_formula_notes(fit)])])
