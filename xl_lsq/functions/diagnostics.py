"""Diagnostics: residuals, outliers, and what went wrong, in plain words."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..cells.time.cycles import cycles_in
from ..cells.values import (
    NOT_AVAILABLE,
    Result,
    number_columns,
)
from ..core.errors import LsqError
from ..core.inference.diagnostics import upheld_flags
from ..core.models.fit import Fit
from .declaration import worksheet_function
from .examples import BLOCK
from .findings import findings
from .parameters import Analysed

RESIDUAL_COLUMNS = ("Fitted", "Residual", "Studentized", "Leverage", "Cook's distance", "Flag")
_FLAGS = ("", "outlier", "influential", "outlier, influential")


@worksheet_function(BLOCK)
def residuals(analysis: Analysed) -> Result:
    """Each row's fit, residual, studentized residual, leverage, Cook's distance and flag."""
    data, fit = analysis
    found, inference = upheld_flags(fit, lambda: cycles_in(data, fit.sample.kept)), fit.inference
    flag_numbers = found.is_outlier + 2 * found.is_influential
    figures = [
        fit.predict(fit.sample.x),
        fit.residuals,
        inference.studentized_residuals,
        inference.leverages,
        inference.cooks_distances,
        flag_numbers,
    ]
    rows = number_columns(figures, NOT_AVAILABLE)
    for number, flag in enumerate(_FLAGS):
        rows.put(flag, np.s_[flag_numbers == number, -1])
    return data.row_for_row(RESIDUAL_COLUMNS, rows)


def _table(sentences: Iterable[str]) -> Result:
    return [[sentence] for sentence in ("Finding", *sentences)]


def _what_the_model_lacks(fit: Fit) -> Iterator[str]:
    """Why another function, given the same arguments, would show an error."""
    try:
        if len(fit.slopes) > 1:
            yield f"LSQ_COEF gives its {len(fit.slopes)} slopes."
    except LsqError:
        if not fit.curve.is_partly_determined:
            yield "LSQ_FIT gives its parameters, none of which is a slope."
    if not fit.inference.has_standard_errors:
        yield "It has no standard errors, so they show #N/A."


@worksheet_function(BLOCK, on_error=lambda error: _table([f"{error.code}: {error}"]))
def check(analysis: Analysed) -> Result:
    """The cause of an error, the rows left out, and what the residuals say, in plain words."""
    *found, verdict = findings(analysis)
    return _table([*found, " ".join([verdict, *_what_the_model_lacks(analysis.fit)])])
