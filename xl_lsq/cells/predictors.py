"""x columns as the variables of a regression: numbers as they are, and words as indicators."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..core.arithmetic.decimals import Floats
from ..core.errors import NUM, LsqError, quoted
from ..core.solver.sample import MAX_TERMS
from .block import Block
from .parsing.text import Kind


@dataclass(frozen=True)
class Predictor:
    name: str
    levels: tuple[str, ...] | None = None  # of a column of words; the first is the base

    @property
    def variable_names(self) -> list[str]:
        if self.levels is None or len(self.levels) < 2:
            return [self.name]
        return [f"{self.name}: {level}" for level in self.levels[1:]]

    def variables(self, column: Block) -> Floats:
        """A row for each variable, with NaN wherever the column has no value for it."""
        if self.levels is None:
            return column.numbers.T
        numbering = {level.casefold(): index for index, level in enumerate(self.levels)}
        words = _words(column)
        known = {word: numbering.get(word.strip().casefold(), -1) for word in set(words)}
        codes = np.fromiter(map(known.get, words), np.int16, len(words))
        indicators = codes == np.arange(1, len(self.variable_names) + 1)[:, None]
        return np.where(codes < 0, np.nan, indicators)


def categorical(name: str, column: Block, used: NDArray[np.bool_]) -> Predictor:
    """Levels are alike whatever their case, as in Excel, and keep their first spelling."""
    words = [word.strip() for word in dict.fromkeys(_words(column[used]))]
    spellings = {word.casefold(): word for word in reversed(words)}
    if len(spellings) > MAX_TERMS:
        raise LsqError(
            NUM,
            f"{quoted(name)} holds {len(spellings):,} different words. "
            f"Each would be a term, and the limit is {MAX_TERMS}.",
        )
    return Predictor(name, tuple(spellings[key] for key in sorted(spellings)))


def variables_of(predictors: Sequence[Predictor], x: Block) -> Floats:
    if all(predictor.levels is None for predictor in predictors):
        return x.numbers.T
    return np.vstack([p.variables(x[:, j : j + 1]) for j, p in enumerate(predictors)])


def _words(column: Block) -> list[str]:
    if column.marks is None:
        return [""] * column.shape[0]
    kinds, contents = column.marks
    return list(np.where(kinds == Kind.WORD, contents, "")[:, 0].tolist())
