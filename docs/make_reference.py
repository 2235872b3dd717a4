"""Writes docs/functions.md from the declarations. Run `python docs/make_reference.py`."""

import string
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from xl_lsq.cells.values import Cell, Grid, as_grid
from xl_lsq.functions import FUNCTIONS, TOPICS
from xl_lsq.functions.declaration import Argument, Function
from xl_lsq.functions.examples import SHEET, example_formula, example_values

PAGE = Path(__file__).with_name("functions.md")
_FEWEST_SHARERS = 3


def _text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"{round(cell, 10) + 0:.6g}" if isinstance(cell, float) else str(cell or "")


def _table(rows: Grid) -> Iterator[str]:
    has_header = all(isinstance(cell, str) for cell in rows[0])
    blank: list[Cell] = [""] * len(rows[0])
    rule: list[Cell] = ["---"] * len(rows[0])
    for row in [rows[0], rule, *rows[1:]] if has_header else [blank, rule, *rows]:
        yield "| " + " | ".join(map(_text, row)) + " |"
    yield ""


def _described(argument: Argument) -> str:
    return (
        f"- `{argument.name}`: {argument.help.replace('under Models', 'under [Models](models.md)')}"
    )


def _shared_arguments() -> list[Argument]:
    """Those that several functions take. Where one name has two meanings, the commoner."""
    uses = Counter(argument for function in FUNCTIONS.values() for argument in function.arguments)
    commonest = {argument.name: argument for argument, _ in reversed(uses.most_common())}
    return [a for a in uses if uses[a] >= _FEWEST_SHARERS and commonest[a.name] == a]


def _entry(function: Function) -> Iterator[str]:
    yield from (f"### {function.name}", "", f"`{function.signature}`", "", function.help, "")
    shared = _shared_arguments()
    if own := [_described(argument) for argument in function.arguments if argument not in shared]:
        yield from (*own, "")
    formula = example_formula(function.name, function.example)
    result = function(*example_values(function.example))
    if isinstance(result, list):
        yield from (f"`{formula}` gives", "", *_table(as_grid(result)))
    else:
        yield from (f"`{formula}` gives {_text(result)}", "")


def _contents() -> Iterator[str]:
    rows: Grid = [["Topic", "Functions"]]
    for topic, functions in TOPICS.items():
        links = (f"[{f.name.removeprefix('LSQ_')}](#{f.name.lower()})" for f in functions)
        rows.append([_heading_and_summary(topic)[0], ", ".join(links)])
    return _table(rows)


def _heading_and_summary(topic: ModuleType) -> tuple[str, str]:
    heading, summary = str(topic.__doc__).split(": ", 1)
    return heading, summary[0].upper() + summary[1:]


def _section(topic: ModuleType) -> Iterator[str]:
    heading, summary = _heading_and_summary(topic)
    yield from (f"## {heading}", "", summary, "")
    for function in TOPICS[topic]:
        yield from _entry(function)


def reference() -> str:
    letters: list[Cell] = ["", *string.ascii_uppercase[: len(SHEET[0])]]
    sheet: Grid = [letters, *([str(number), *row] for number, row in enumerate(SHEET, start=1))]
    lines = [
        "# Function reference",
        "",
        "<!-- Made by make_reference.py from the declarations in xl_lsq/functions. -->",
        "",
        *_contents(),
        "## Shared arguments",
        "",
        "These mean the same wherever a function does not describe them itself.",
        "[Reading the data](data.md) has the rules for ranges and errors.",
        "",
        *map(_described, _shared_arguments()),
        "",
        "The examples use this sheet, and their results are shown to six digits.",
        "",
        *_table(sheet),
        *(line for topic in TOPICS for line in _section(topic)),
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
