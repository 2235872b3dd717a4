"""Which rows of a table sum up others: by a label that says so, or by their arithmetic."""

import contextlib
from collections.abc import Sequence

import numpy as np

from ..cells.block import Block
from ..cells.parsing.summaries import Summary, summary_in
from ..cells.time.axis import TimeColumn
from ..cells.time.labels import read_labels
from ..core.arithmetic.decimals import Floats
from ..core.errors import VALUE, LsqError, quoted
from ..core.solver.sample import WITHIN_THE_DATA, Numbering
from .cell_classes import CellClasses, Mask
from .outline import TIME_TESTS, is_mostly_time
from .sums import Figures, unlabelled_totals

_MOST_TRIED = 2000  # rows whose arithmetic is tried one by one
_LONGEST_STEP = 0.01  # of its first value: twenty years, or a year of serial numbers
_MOST_DIFFERENT_LABELS, _GLIMPSE = 50_000, 1000


class _Evidence:
    """What the cells beside the figures say of each row."""

    def __init__(self, count: int) -> None:
        self.is_summary = np.zeros(count, bool)
        self.is_data = np.zeros(count, bool)  # it has its place in a column of time
        self.is_odd = np.zeros(count, bool)  # its label is missing or unlike the rest
        self.labels: dict[str, tuple[Summary, list[int]]] = {}  # that need the arithmetic too

    def is_labelled(self) -> Mask:
        mask = np.zeros_like(self.is_summary)
        for _, rows in self.labels.values():
            mask[rows] = True
        return mask


@np.errstate(all="ignore")
def summary_rows(
    body: Block, cells: CellClasses, chosen: Sequence[int], header: list[str], numbering: Numbering
) -> Mask:
    """`chosen` are the x columns, then y."""
    y, evidence = chosen[-1], _Evidence(body.shape[0])
    has_y, summed = ~np.isnan(body.numbers[:, y]), []
    last, in_use = max(chosen), set(chosen)
    for j in np.flatnonzero(cells.is_filled.any(axis=0)).tolist():
        is_key = j <= last
        is_numeric = 2 * np.count_nonzero(cells.is_value[:, j]) >= cells.is_filled[:, j].sum() > 0
        if j == y:
            continue
        if is_key and (cells.is_period[:, j].any() or is_numeric):
            is_time = _weigh_values(evidence, body[:, j : j + 1], cells.is_word[:, j], has_y)
            summed += [j] * (j in in_use and not is_time)
        elif not is_numeric:
            _weigh_names(evidence, body[:, j : j + 1], cells.is_word[:, j], header, is_key)
    figures = body.numbers[:, [*summed, y]]
    if evidence.labels:  # an average is not of the total above it
        _find_unlabelled(evidence, figures, has_y & ~evidence.is_labelled())
    _confirm(evidence, figures, cells.is_filled[:, : last + 1].sum(axis=1) == 0)
    _find_unlabelled(evidence, figures, has_y)
    for j in np.flatnonzero(cells.is_period.sum(axis=0) > 1).tolist():
        if j < last:
            _settle_past_the_end(evidence.is_summary, body, cells, j, has_y, numbering)
    return evidence.is_summary


def _settle_past_the_end(
    is_summary: Mask,
    body: Block,
    cells: CellClasses,
    column: int,
    has_y: Mask,
    numbering: Numbering,
) -> None:
    """What follows the last period and its total is a comparison, whatever it is called."""
    last = np.flatnonzero(cells.is_period[:, column] | cells.is_value[:, column])[-1]
    for row in (np.flatnonzero((cells.is_word[:, column] & has_y)[last:]) + last).tolist():
        if not is_summary[last : row + 1].any():
            shown = f"{quoted(body.label(row, column))} in {numbering.place(row)}"
            raise LsqError(VALUE, f"{shown} is not a period, as the labels before it are.")
        is_summary[row] = True


def _find_unlabelled(evidence: _Evidence, figures: Floats, is_tried: Mask) -> None:
    if len(rows := np.flatnonzero(is_tried & ~evidence.is_summary)) <= 3:
        return
    figures = figures if len(rows) == len(figures) else figures[rows]
    # A pivot table puts each subtotal above its group.
    for step, fewest in ((1, 1), (-1, 1 if figures.shape[1] > 1 else 2)):
        totals = rows[::step][unlabelled_totals(figures[::step])]
        if len(totals) >= fewest and not evidence.is_data[totals].any():
            evidence.is_summary[totals] = True
            return


def _weigh_values(evidence: _Evidence, column: Block, is_word: Mask, has_y: Mask) -> bool:
    """For a column of numbers or time. Gives whether it is time."""
    values, texts = column.numbers[:, 0], column.texts()[:, 0] if column.has_words else None
    if texts is not None:
        for row in np.flatnonzero(is_word)[:_MOST_DIFFERENT_LABELS].tolist():
            evidence.is_summary[row] |= summary_in(texts[row]) is not None
        evidence.is_odd |= is_word
        with contextlib.suppress(LsqError):  # which matters only if the column is x
            found = read_labels(column, has_y & ~is_word, WITHIN_THE_DATA)
            if isinstance(found, TimeColumn):
                evidence.is_summary[found.subtotals] = True
                is_placed = ~np.isnan(found.x) if not np.isnan(found.x).all() else texts != ""
                evidence.is_data |= is_placed & ~is_word & ~evidence.is_summary
                evidence.is_odd |= ~is_placed
                return True
            if found is not None:
                evidence.is_summary |= found & has_y & ~is_word
    some = values[~np.isnan(values)][:_GLIMPSE]
    if not is_mostly_time(some):
        return False
    is_placed = max(TIME_TESTS, key=lambda test: test(some).sum())(values)
    # Floor areas may look like years, and prices like dates, but they do not step like them.
    steps = np.diff(values[is_placed][:_GLIMPSE])
    sizes = np.abs(steps[steps != 0])
    is_ordered = abs(np.sign(steps).sum()) >= 0.8 * len(sizes)
    if not is_ordered or (len(sizes) and np.median(sizes) > _LONGEST_STEP * values[is_placed][0]):
        return False
    evidence.is_data |= is_placed
    if 2 * np.count_nonzero(is_placed) > np.count_nonzero(has_y):
        evidence.is_odd |= ~is_placed
    return True


def _weigh_names(
    evidence: _Evidence, column: Block, is_word: Mask, header: list[str], is_key: bool
) -> None:
    rows = np.flatnonzero(is_word)
    if is_key and len(rows) >= 0.6 * len(is_word):
        evidence.is_odd |= ~is_word
    words = column.texts()[rows, 0].tolist()
    distinct = [*dict.fromkeys(words)]
    if len(distinct) > _MOST_DIFFERENT_LABELS:
        distinct = distinct[:100] + distinct[-100:] + [w for w in distinct if "otal" in w.lower()]
    kinds = {word: kind for word in distinct if (kind := summary_in(word))}
    places: dict[str, list[int]] = {word: [] for word in kinds}
    for row, word in zip(rows.tolist(), words, strict=True) if kinds else ():
        if word in places:
            places[word].append(row)
    names = {" ".join(word.lower().split()) for word in (*distinct, *header)} if kinds else ()
    for word, kind in kinds.items():
        own, rest = places[word], " ".join(word.lower().split()[1:])
        is_category = len(own) > 1 and (2.5 * len(own) > len(is_word) or 1 in np.diff(own))
        is_title = rows.tolist() == [0] and kind is not Summary.TOTAL
        names_a_group = rest.removeprefix("for ").removeprefix("of ") in names
        says_so = kind is Summary.TOTAL or (kind is Summary.PHRASE and names_a_group)
        # In a column that holds only such labels, they cannot be categories.
        says_so |= len(kinds) == len(distinct) and 2 * len(rows) < len(is_word)
        if is_key and says_so and not (is_category or is_title):
            evidence.is_summary[own] = True
        elif len(own) <= _MOST_TRIED:
            evidence.labels[word] = kind, own


def _confirm(evidence: _Evidence, figures: Floats, is_blank: Mask) -> None:
    """Decide by arithmetic whether each doubtful row is a summary."""
    found, has_y = evidence.is_summary, ~np.isnan(figures[:, -1])
    is_apart = np.zeros(len(found), bool)
    if 4 * np.count_nonzero(is_blank) < len(found) or np.count_nonzero(is_blank) == 1:
        is_apart[1:] = is_blank[:-1]
    is_labelled = evidence.is_labelled()
    is_odd = evidence.is_odd & has_y & ~evidence.is_data & ~found & ~is_labelled
    is_apart &= has_y & ~evidence.is_data & ~found
    if not (is_odd.any() or is_apart.any() or evidence.labels):
        return
    is_part = ~(found | is_odd | is_labelled)
    last_part = np.flatnonzero(is_part & has_y).max(initial=-1)
    summed = Figures(figures, is_part)
    for row in np.flatnonzero(is_odd)[:_MOST_TRIED].tolist():
        found[row] = summed.is_sum(row)
    for label, (kind, rows) in [*evidence.labels.items()][-_MOST_TRIED:]:
        is_last = rows[-1] > last_part
        if kind is not Summary.STATISTIC:
            is_largest = abs(figures[rows[0], -1]) > np.fmax.reduce(
                np.abs(figures[is_part, -1]), initial=0
            )
            found[rows] |= (is_last and is_largest) or all(summed.is_sum(row) for row in rows)
        elif is_last and len(rows) == 1 and (is_apart | found)[last_part + 1 : rows[0] + 1].any():
            found[rows] = True
        else:
            found[rows] |= all(summed.is_statistic(row, label, is_last=is_last) for row in rows)
    if is_apart[last_part] and last_part > 0:
        is_part[last_part] = False
        found[last_part] = Figures(figures, is_part).is_sum(int(last_part), fewest=3)
