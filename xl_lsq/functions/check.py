"""LSQ_CHECK: what went wrong, or was left out, in plain words."""

from collections.abc import Iterable, Iterator

from ..cells.findings import dropped_rows
from ..cells.values import OUT_OF_RANGE, Result, figure_cell
from ..core.errors import LsqError, counted, quoted
from ..core.fit import Fit
from ..core.statistics import statistic
from .declaration import worksheet_function
from .examples import BLOCK
from .figures import several_slopes
from .parameters import Analysed


def _findings(sentences: Iterable[str]) -> Result:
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
        statistic(fit, "f")
    except LsqError as error:
        yield error.message


@worksheet_function(BLOCK, on_error=lambda error: _findings([f"{error.code}: {error}"]))
def check(analysis: Analysed) -> Result:
    """Why a formula with these arguments gives an error, and which rows it leaves out."""
    data, fit = analysis
    findings = [*dropped_rows(data), *_undefined_figures(fit)]
    used = counted(fit.sample.n, fit.sample.numbering.noun)
    summary = f"The fit uses {used}." if findings else f"No problems found in {used}."
    if len(fit.slopes) > 1:
        summary += " " + several_slopes(fit)
    return _findings([*findings, summary])
