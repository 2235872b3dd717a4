"""Splitting a text file into fields, in the way that gives a table of figures."""

import csv
import io
import re

from ..cells.limits import MAX_CELLS, refuse_past
from ..cells.parsing.periods import parse_period
from ..cells.parsing.text import VALUE_KINDS, Locale, read_texts
from ..core.errors import Refusal

Rows = list[list[str]]

SPACES = " "
# The comma is last because it also turns up inside numbers.
_DELIMITERS = "\t;|,"
_OPENING, _SAMPLE_LINES = 50_000, 60
_ENDS_IN_A_FIGURE = re.compile(r"[0-9] ?\W?$")
_SPLIT_NUMBER = re.compile(r".*[0-9],[0-9]+(\.[0-9]+)?\W?")


def split(text: str, name: str) -> tuple[str, Rows]:
    """The delimiter, and each line's fields."""
    text = text.rstrip("\x1a")
    if declared := re.match(r'"?sep=(.)"?[,;]*(\r\n|\r|\n)', text, re.IGNORECASE):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = _delimiter(text[:_OPENING])
    if delimiter == SPACES:
        return delimiter, _under_their_header(_split_by_spaces(text, name), text, name)
    refuse_past(MAX_CELLS, text.count(delimiter), name, "fields")
    rows = _under_their_header(_fields(text, delimiter, name), text, name, delimiter)
    if delimiter == ",":
        _refuse_split_numbers(rows, name)
    return delimiter, rows


def _values(fields: list[str]) -> int:
    pairs = zip(fields, read_texts(fields, Locale())[0].tolist(), strict=True)
    return sum(kind in VALUE_KINDS or bool(parse_period(field)) for field, kind in pairs)


def _delimiter(opening: str) -> str:
    """The one that leaves the largest share of the digits in fields that are values."""
    lines = [line.strip("\t ") for line in opening.splitlines() if re.search("[0-9]", line)]
    lines = lines[:_SAMPLE_LINES]

    def score(mark: str) -> float:
        rows = [next(csv.reader([line[:4000].replace("\0", "")], delimiter=mark)) for line in lines]
        if sum(len(row) > 1 for row in rows) * 3 <= len(rows):
            return -1
        fields = [field for row in rows for field in row if re.search("[0-9]", field)]
        return _values([field for field in fields if "\t" not in field]) / len(fields)

    scores = {mark: score(mark) for mark in _DELIMITERS}
    # 1;2,5 splits by either mark, but only one of them leaves nothing but values.
    best = max(scores, key=scores.__getitem__)
    if scores[best] >= 0:
        return best
    return SPACES if 2 * sum(SPACES in line for line in lines) > len(lines) else ","


def _fields(text: str, delimiter: str, name: str) -> Rows:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        raise Refusal(f"Line {reader.line_num} of {name} cannot be read: {error}.") from None
    if reader.line_num > len(rows):
        _refuse_swallowed_rows(rows, delimiter, name)
    return rows


def _refuse_swallowed_rows(rows: Rows, delimiter: str, name: str) -> None:
    """A stray quote, such as a ditto mark, takes in the lines below it as if they were text."""
    fields = max(map(len, rows))
    for number, row in enumerate(rows, start=1):
        for first, *others in (f.splitlines() for f in row if "\n" in f or "\r" in f):
            is_open = number == len(rows) and row[-1].endswith(("\n", "\r"))
            is_rest_of_row = first.startswith(delimiter) or first.count(delimiter) >= fields - 1
            holds_rows = [
                line
                for line in (*others, *[first] * is_rest_of_row)
                if line.count(delimiter) >= max(fields - 1, 1) and _values(line.split(delimiter))
            ]
            if holds_rows or (is_open and others):
                raise Refusal(
                    f"A quote in row {number} of {name} is never closed on its line, so it takes "
                    "in the rows below. Close it, or write out what a ditto mark stands for."
                )


def _split_by_spaces(text: str, name: str) -> Rows:
    """A name may hold single spaces if it is in quotes, or the columns are aligned with more."""
    lines = [line.strip() for line in text.splitlines()]
    refuse_past(MAX_CELLS, len(text.split()), name, "fields")
    figures = [index for index, line in enumerate(lines) if _ENDS_IN_A_FIGURE.search(line)]
    heading = max((i for i in range(figures[0] if figures else 0) if lines[i]), default=None)
    is_one_column = _values([lines[i] for i in figures[:_SAMPLE_LINES]]) >= len(
        figures[:_SAMPLE_LINES]
    )
    for field in (r'"[^"]*"|\S+(?: \S+)*', r'"[^"]*"|\S+'):
        rows = [[part.strip('"') for part in re.findall(field, line)] for line in lines]
        [width, *other_widths] = {len(rows[index]) for index in figures} or {1}
        if other_widths or width == 1:
            continue
        if heading is None and is_one_column and _values(rows[figures[0]]) == width:
            raise Refusal(f"{name} could hold one column or several. Give it a header.")
        names = width if heading is None else len(rows[heading])
        if (names == width or (names == width - 1 and not is_one_column)) and not (
            is_one_column and _values(rows[figures[0]]) < width
        ):
            return rows
    if is_one_column:
        return [[line.strip('"')] for line in lines]
    raise Refusal(
        f"{name} is split by spaces, but its rows and header do not split alike. "
        "Save it with commas or tabs."
    )


def _under_their_header(rows: Rows, text: str, name: str, delimiter: str = SPACES) -> Rows:
    """R writes no heading over the row names, so the header is one field short."""
    if len(rows) < 3 or len(rows[0]) < 2 or _values(rows[0]) == len(rows[0]):
        return rows
    body = [row for row in rows[1:_SAMPLE_LINES] if row]
    if not body or any(len(row) != len(rows[0]) + 1 or not _values(row[-1:]) for row in body):
        return rows
    names = [row[0] for row in body]
    is_quoted = re.search(r'[\r\n]"', text[:_OPENING])
    is_counted = names == [str(number) for number in range(1, len(body) + 1)] and delimiter != ","
    are_names = len(set(names)) == len(names) and (is_quoted or is_counted or not _values(names))
    if are_names and (delimiter != "," or text.startswith('"')):
        return [["", *rows[0]], *rows[1:]]
    if delimiter == ",":
        return rows
    raise Refusal(f"The header of {name} has one name too few. Add the one that is missing.")


def _refuse_split_numbers(rows: Rows, name: str) -> None:
    """An unquoted 1,234 or 1,5 makes a row longer than those above, and shifts its figures."""
    widest = 0
    for number, row in enumerate(rows, start=1):
        is_longer = 0 < widest < len(row) and any(row[widest:])
        if is_longer and _SPLIT_NUMBER.fullmatch(",".join(row).rstrip(",")) and not _is_header(row):
            raise Refusal(
                f"Row {number} of {name} has more fields than those above it. If a number "
                "there has a comma in it, put it in quotes or save the file with semicolons."
            )
        widest = max(widest, len(row)) if row else 0


def _is_header(row: list[str]) -> bool:
    """Of years or stamps, under a title."""
    is_time = (re.fullmatch(r"(19|20)[0-9]{2,6}|.*[^\W\d].*|", field.strip()) for field in row)
    return all(is_time) and not _values(row[:1])
