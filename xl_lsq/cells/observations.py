"""From ranges to a sample: the header, errors, stray text, gaps and weights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..core.errors import NA, NUM, VALUE, LsqError, quoted
from ..core.solver.sample import WITHIN_THE_DATA, Numbering, Sample, refuse_too_many
from .block import Block
from .limits import MAX_FIGURES, refuse_past
from .orientation import Variables, orient
from .parsing.text import Kind, describe_doubt
from .predictors import Predictor, categorical, variables_of
from .values import CellError, Grid

_DROPPED = CellError(NA, "This row was dropped.")


@dataclass(frozen=True)
class Observations:
    sample: Sample  # the rows that are used
    every_row: Sample  # all those below the header, with NaN for a gap
    predictors: tuple[Predictor, ...]
    variables: Variables
    start: int  # how many rows the header takes, with any blank rows above it

    def rows_with_gaps(self) -> NDArray[np.intp]:
        """Positions in `every_row`. Blank rows below the data were never part of it."""
        if self.sample.kept is None:
            return np.empty(0, np.intp)
        kinds = np.hstack([block.kinds() for block in self.variables[:2] if block])
        end = np.flatnonzero(kinds.any(axis=1))[-1] + 1 - self.start
        return np.flatnonzero(~_has_values(self.every_row)[:end])

    def row_for_row(self, headings: Sequence[str], used: Grid) -> Grid:
        """Results for the rows that were used, set level with the input's rows."""
        rows = used
        if self.sample.kept is not None:
            rows = [[_DROPPED] * len(headings) for _ in range(self.every_row.n)]
            for position, row in zip(self.sample.kept.tolist(), used, strict=True):
                rows[position] = row
        above: Grid = [[""] * len(headings) for _ in range(self.start - 1)]
        return [*above, [*headings], *rows] if self.start else rows

    def rows_without_weight(self) -> NDArray[np.intp]:
        if self.every_row.weights is None:
            return np.empty(0, np.intp)
        return np.flatnonzero(_has_values(self.every_row) & (self.every_row.weights == 0))


def read_ranges(data: Block, x: Block | None, weights: Block | None = None) -> Observations:
    """The `data, [x], [weights]` of a formula."""
    refuse_errors([data, x, weights])
    variables = orient(data, x, weights)
    return observe(variables, Numbering(noun="column" if variables.runs_across else "row"))


def refuse_errors(blocks: Sequence[Block | None], numbering: Numbering = WITHIN_THE_DATA) -> None:
    """Raise the first error cell met, row by row."""
    found = [
        (row, order, str(block.cell(row, column)))
        for order, block in enumerate(blocks)
        if block and block.marks
        for row, column in np.argwhere(block.marks[0] == Kind.ERROR)[:1].tolist()
    ]
    if found:
        row, _, code = min(found)
        raise LsqError(code, f"There is a {code} error in {numbering.place(row)}.")


def observe(
    variables: Variables,
    numbering: Numbering = WITHIN_THE_DATA,
    labels: Sequence[str] = (),
    may_have_header: bool = True,
) -> Observations:
    """`labels` name y, then each x, where there is no header to."""
    width = variables.x.shape[1] if variables.x else 1
    refuse_too_many(width)
    has_text = any(block.marks for block in variables[:3] if block)
    start = _header_end([b for b in variables[:2] if b]) if has_text and may_have_header else 0
    if start:
        labels = [b.label(start - 1, j) for b in variables[:2] if b for j in range(b.shape[1])]
    y_name, *x_names = _names(labels, width)
    numbering = numbering.after(start)

    y = variables.y[start:]
    x = variables.x[start:] if variables.x else Block(np.arange(1.0, y.shape[0] + 1)[:, None])
    weights = variables.weights and variables.weights[start:]
    predictors = tuple(map(Predictor, x_names))
    if has_text and any(
        b.marks and b.marks[0].max(initial=0) >= Kind.WORD for b in (y, x, weights) if b
    ):
        predictors = _read_predictors(x_names, x, _usable(x, y, weights))
        named = [(y_name, y), *((p.name, x[:, j : j + 1]) for j, p in enumerate(predictors))]
        is_words = [False, *(p.levels is not None for p in predictors)]
        for (name, column), may_be_words in zip(named, is_words, strict=True):
            if not may_be_words:
                _refuse_text(name, column, numbering)
        if weights:
            _refuse_text("weights", weights, numbering)

    names = tuple(name for predictor in predictors for name in predictor.variable_names)
    refuse_too_many(len(names))
    refuse_past(MAX_FIGURES, len(names) * y.shape[0], "The table of terms", "figures")
    every_row = Sample(
        x=variables_of(predictors, x),
        y=y.numbers[:, 0],
        weights=weights.numbers[:, 0] if weights else None,
        names=names,
        y_name=y_name,
        categories=tuple(
            None if p.levels is None else j
            for j, p in enumerate(predictors)
            for _ in p.variable_names
        ),
        numbering=numbering,
    )
    return Observations(_used_rows(every_row), every_row, predictors, variables, start)


def _header_end(blocks: Sequence[Block]) -> int:
    """The index just past the header, or 0 if there is none.

    A header is the first row that holds anything, if it has no number and has a word over a
    column of numbers. A word over words may just as well be a category.
    """
    top = np.hstack([block[:1].kinds() for block in blocks])
    kinds = top if top.any() else np.hstack([block.kinds() for block in blocks])
    first = int(np.argmax(kinds.any(axis=1)))
    if (kinds[first] == Kind.NUMBER).any():
        return 0
    for column in np.flatnonzero(kinds[first] == Kind.WORD).tolist():
        if column == 0 or not _is_all_words(blocks[1][first + 1 :, column - 1].kinds()):
            return first + 1
    return 0


def _is_all_words(kinds: NDArray[np.uint8]) -> bool:
    is_word = kinds == Kind.WORD
    return bool(is_word.any() and (is_word | (kinds == Kind.BLANK) | (kinds == Kind.GAP)).all())


def _names(labels: Sequence[str], width: int) -> list[str]:
    names = ["y", "x"] if width == 1 else ["y", *(f"x{j}" for j in range(1, width + 1))]
    for index, label in enumerate(labels):
        names[index] = label or names[index]
    return names


def _usable(x: Block, y: Block, weights: Block | None) -> NDArray[np.bool_]:
    usable: NDArray[np.bool_] = ~np.isnan(y.numbers[:, 0])
    usable &= ~np.isin(x.kinds(), (Kind.BLANK, Kind.GAP)).any(axis=1)
    return usable & (weights.numbers[:, 0] > 0) if weights else usable


def _read_predictors(
    names: Sequence[str], x: Block, used: NDArray[np.bool_]
) -> tuple[Predictor, ...]:
    kinds = x.kinds()
    return tuple(
        categorical(name, x[:, j : j + 1], used) if _is_all_words(kinds[:, j]) else Predictor(name)
        for j, name in enumerate(names)
    )


def _refuse_text(name: str, column: Block, numbering: Numbering) -> None:
    if column.marks is None or not (stray := column.marks[0][:, 0] >= Kind.WORD).any():
        return
    row = int(np.argmax(stray))
    text = str(column.cell(row, 0))
    is_word = column.marks[0][row, 0] == Kind.WORD
    fault = "is not a number" if is_word else describe_doubt(text)
    raise LsqError(VALUE, f"{quoted(text)} in {numbering.place(row)} ({quoted(name)}) {fault}.")


def _has_values(sample: Sample) -> NDArray[np.bool_]:
    missing: NDArray[np.bool_] = np.isnan(sample.y) | np.isnan(sample.x).any(axis=0)
    return ~missing if sample.weights is None else ~(missing | np.isnan(sample.weights))


def _used_rows(sample: Sample) -> Sample:
    weights = sample.weights
    # The fit needs the spans anyway, so clean data takes no extra pass here.
    ends = [end for span in (sample.y_span, *sample.x_spans) for end in span[:2]]
    if weights is None and all(map(math.isfinite, ends)):
        return sample
    infinite = np.isinf(sample.y) | np.isinf(sample.x).any(axis=0)
    used = _has_values(sample)
    if weights is not None:
        if (negative := weights < 0).any():
            place = sample.place(int(np.argmax(negative)))
            raise LsqError(NUM, f"The weight in {place} is negative.")
        infinite |= np.isinf(weights)
        used &= weights > 0
    if infinite.any():
        raise LsqError(NUM, f"A number in {sample.place(int(np.argmax(infinite)))} is infinite.")
    return sample if used.all() else sample.keeping(np.flatnonzero(used))
