"""The sentences that LSQ_CHECK, the report and the Explain button give about a fit."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..cells.findings import dropped_rows, time_readings
from ..cells.observations import Observations
from ..cells.time.cycles import cycles_in
from ..cells.time.wraps import wraps
from ..cells.values import OUT_OF_RANGE, figure_cell
from ..core.errors import NA, LsqError, counted, listed, quoted
from ..core.inference.diagnostics import Diagnosis, diagnose
from ..core.inference.residuals import is_perfect
from ..core.inference.statistics import statistic
from ..core.models.fit import Fit
from .parameters import Analysis

MOST_EXPLAINED = 5


def _undefined_figures(fit: Fit) -> Iterator[str]:
    for name, coefficient in zip(fit.names, fit.coefficients, strict=True):
        if coefficient.is_nan():
            if not fit.curve.is_partly_determined:
                yield f"{quoted(name)} is explained by the terms before it, so it shows #N/A."
        elif figure_cell(coefficient) == OUT_OF_RANGE:
            yield (
                f"The coefficient {quoted(name)} is too large or too small for a cell, so it "
                "shows #NUM!. Predictions are still right."
            )
    if figure_cell(fit.sse) == OUT_OF_RANGE:
        yield "The SSE is too large or too small for a cell, so it shows #NUM!."
    for name in ("r2", "se", "f"):
        try:
            statistic(fit, name)
        except LsqError as error:
            # #N/A is a figure that the model never has, and so no fault of this data.
            if error.code != NA:
                yield error.message
                return


def reading_notes(data: Observations) -> list[str]:
    return [*dropped_rows(data), *time_readings(data)]


def _diagnosis(fit: Fit, data: Observations | None) -> Diagnosis:
    found = diagnose(fit, cycles_in(data, fit.sample.kept) if data else ())
    problems = [
        *(wraps(data, fit.sample.kept) if data else ()),
        *_undefined_figures(fit),
        *found.problems,
    ]
    return replace(found, problems=problems)


def _verdict(fit: Fit, found: Diagnosis) -> str:
    used = counted(fit.sample.n, fit.sample.numbering.noun)
    if found.problems:
        return f"The fit uses {used}."
    if found.checked:
        doubts = f" These cannot be ruled out: {listed(found.doubts)}." if found.doubts else ""
        return f"No problems found in {used}. Checked for {listed(found.checked)}.{doubts}"
    if is_perfect(fit):
        return f"The fit passes through all {used}, so there are no residuals to test."
    return f"The fit uses {used}, which are too few to test its residuals."


def findings(analysis: Analysis) -> list[str]:
    """How the data was read, the fit's problems, and last a verdict."""
    data, fit = analysis
    found = _diagnosis(fit, data)
    return [*reading_notes(data), *fit.notes, *found.problems, _verdict(fit, found)]


def findings_of_each(
    fits: Iterable[tuple[str, Fit | LsqError]],
    count: int,
    noun: str,
    data: Observations | None = None,
) -> Iterator[str]:
    """For a function that makes many fits: the findings of the first few, each under its name."""
    for name, fit in itertools.islice(fits, MOST_EXPLAINED):
        if isinstance(fit, LsqError):
            sentences = [fit.message]
        else:
            found = _diagnosis(fit, data)
            sentences = [*fit.notes, *(found.problems or [_verdict(fit, found)])]
        yield from (f"{quoted(name)}: {sentence}" for sentence in sentences)
    if count > MOST_EXPLAINED:
        yield f"Only the first {MOST_EXPLAINED} of the {counted(count, noun)} were checked."
