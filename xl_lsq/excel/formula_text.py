"""Picking an LSQ_ call out of a cell's formula."""

import re

import formualizer
from formualizer import TokenSubType, TokenType

from ..core.errors import Refusal
from ..functions import FUNCTIONS

_ADDIN_PREFIX = re.compile(r"(?:'(?:[^']|'')*xl_lsq\.xlam'|xl_lsq\.xlam)!|_xludf\.", re.IGNORECASE)


def first_call(formula: str) -> list[str]:
    """The name of the first LSQ_ function, then the text of each of its arguments."""
    try:
        tokens = iter(formualizer.tokenize(_ADDIN_PREFIX.sub("", formula)).tokens())
    except formualizer.TokenizerError:
        tokens = iter([])
    names = (t.value.upper().removesuffix("(") for t in tokens if t.token_type == TokenType.Func)
    name = next((name for name in names if name in FUNCTIONS), None)
    if name is None:
        raise Refusal("Select a cell that holds an LSQ_ formula.")
    arguments, depth = [""], 0
    for token in tokens:
        depth += (token.subtype == TokenSubType.Open) - (token.subtype == TokenSubType.Close)
        if depth < 0:
            break
        if depth == 0 and token.token_type == TokenType.Sep:
            arguments.append("")
        else:
            arguments[-1] += token.value
    return [name, *(argument.strip() for argument in arguments)]
