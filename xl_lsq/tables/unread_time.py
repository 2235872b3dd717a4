"""Labels for time that are not read, which counting 1, 2, 3… must not pass over."""

import itertools
import re
from collections.abc import Sequence

from ..cells.block import Block
from ..cells.parsing.summaries import summary_in
from ..core.errors import VALUE, LsqError, quoted

_GLIMPSE, _FEWEST = 1000, 3
_YEAR_IN_WORDS = re.compile(r"[^\W\d].*\b(19|20)\d\d\b|\b(19|20)\d\d\b.*[^\W\d]")
_NAMES_TIME = re.compile(
    r"\b(date|week|month|quarter|year|mois|monat|maand|mes|mese)s?$", re.IGNORECASE
)


def refuse_unread_time(body: Block, headers: Sequence[str], *, needs_time: bool) -> None:
    """Such as Mai 2024 or 23-24, which may run newest first."""
    for header, cells in zip(headers, body[:_GLIMPSE].texts().T.tolist(), strict=True):
        texts = [text for text in cells if text.strip() and not summary_in(text)]
        if len(texts) < _FEWEST or 2 * len(texts) <= len(cells):
            continue
        has_years = 2 * sum(map(bool, map(_YEAR_IN_WORDS.search, texts))) > len(texts)
        rises, falls = _directions(texts)
        is_time = has_years or _NAMES_TIME.search(header)
        if (has_years and needs_time) or falls or (is_time and not rises):
            raise LsqError(
                VALUE,
                f"{quoted(texts[0])} is not read as a period, so the rows may not be oldest first. "
                "Give the time as dates, or select y alone to count 1, 2, 3…",
            )


def _directions(texts: list[str]) -> tuple[bool, bool]:
    """Whether the numbers in the labels rise, and whether they fall, read from either end."""
    numbers = [[*map(int, re.findall("[0-9]{1,9}", text))] for text in texts]
    if not all(numbers) or numbers[0] == numbers[-1]:
        return False, False
    pairs = [[*itertools.pairwise(own[::way] for own in numbers)] for way in (1, -1)]
    rises = any(all(a <= b for a, b in way) for way in pairs)
    return rises, any(all(a >= b for a, b in way) for way in pairs)
