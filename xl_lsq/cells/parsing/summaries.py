"""Labels that say that their row sums up other rows."""

import re
from enum import Enum

from .dates import MONTHS
from .periods import parse_period

_TOTAL = r"(?:grand[- ]?|sub[- ]?)?(?:totals?|ttl)|totale?s?|totaal|gesamt|summe|sum|σ|∑"
_TO_DATE = r"ytd|qtd|mtd|ltm|ttm|fy|full[- ]year|year[- ]to[- ]date|(?:3|6|9|12)m(?= ?'?\d)"
_WHEN = r"(?: ?(?:fy ?)?'?\d{2,4}[aef]?)?"
_WORDS = r"(?:\S+ ){1,3}"
_STATISTICS = (
    r"average|avg|mean|median|st(?:d|andard)?\.? ?dev(?:iation)?|sd|count|n|min(?:imum)?"
    r"|max(?:imum)?|all|overall|annual|year|change|growth|var(?:iance)?|cagr|yoy|y/y|[%δ∆]"
)
_HINT = re.compile(rf"(?<!\w)(?:{_TOTAL}|{_TO_DATE}|{_STATISTICS})")
_LONGEST_LABEL = 60


class Summary(Enum):
    """Kinds of label, by how surely each marks a summary row."""

    TOTAL = re.compile(rf"(?:{_WORDS})?(?:{_TOTAL}|{_TO_DATE}){_WHEN}")  # East Total
    PHRASE = re.compile(rf"(?:{_TOTAL}|ytd)[ ,:(].*")  # Total sales, but also Total Recall
    # "Average" may also be a rating, and "Max" a name.
    STATISTIC = re.compile(rf"(?:{_WORDS})?(?:{_STATISTICS})(?: (?:[^\W\d]|[%(]).*)?{_WHEN}")


def summary_in(text: str) -> Summary | None:
    label = " ".join(text.lower().split(maxsplit=_LONGEST_LABEL)).strip(" *-=").rstrip(":.")
    if len(label) > _LONGEST_LABEL or not _HINT.search(label) or parse_period(text):
        return None
    if re.fullmatch(rf"(?:{'|'.join(MONTHS)}) fy ?'?\d+", label):  # a month, and no year's total
        return None
    return next((kind for kind in Summary if kind.value.fullmatch(label)), None)
