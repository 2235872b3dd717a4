"""Weights that are given as a word, and the weights of new points."""

import numpy as np

from ..core.arithmetic.decimals import Floats
from ..core.errors import NUM, VALUE, LsqError, counted, quoted
from ..core.solver.sample import Sample
from ..core.solver.weighting import WEIGHTINGS, Weighting
from .block import Block
from .error_cells import refuse_errors
from .parsing.text import Kind


def parse_weighting(text: str) -> Weighting | None:
    word = "".join(text.lower().split()).replace("²", "2").replace("^2", "2")
    return WEIGHTINGS.get(word.replace("2", "^2"))


def read_weighting(block: Block | None) -> Weighting | None:
    """None unless the weights are one word."""
    if block is None or block.shape != (1, 1) or block.kinds()[0, 0] != Kind.WORD:
        return None
    if weighting := parse_weighting(word := block.label(0, 0)):
        return weighting
    legal = ", ".join(WEIGHTINGS)
    raise LsqError(VALUE, f"{quoted(word)} is not a weighting. Use a range, or one of: {legal}.")


def read_new_weights(block: Block | None, sample: Sample, x: Floats, y: Floats) -> Floats:
    """A weight for each new point: as given, or else as the sample's own weights imply."""
    if block is None:
        if (implied := sample.weights_at(x, y)) is None:
            raise LsqError(
                VALUE,
                "The weights differ, so the interval for a new point depends on that point's own "
                "weight. Give it as new_weight.",
            )
        return implied
    if weighting := read_weighting(block):
        sample.require_weighable(weighting)
        return weighting.at(x, y)
    if (weights := block.numbers.ravel()).size == 1:
        refuse_errors([block])
        if not 0 < weights[0] < np.inf:
            raise LsqError(NUM, "new_weight must be a number above zero.")
    elif weights.size != len(y):
        points = counted(len(y), "new point")
        raise LsqError(VALUE, f"new_weight must be one value, or one for each of {points}.")
    if (weights < 0).any():
        raise LsqError(NUM, "A new_weight is negative.")
    return np.broadcast_to(np.where(weights > 0, weights, np.nan), len(y))
