"""LibreOffice recalculates written tables, and must get the core's figures."""

import datetime as dt
import re

import numpy as np
import openpyxl
import pytest
from openpyxl.utils.datetime import to_excel

from tests.support.libreoffice import recalculated
from xl_lsq import CellError, evaluate
from xl_lsq.cli import main
from xl_lsq.core.textbook.worked import FORMS

Y = [10.5, 12, 13.1, 15.2, 16, 18.4]
SECONDS = (45719 + np.arange(6) / 86400).tolist()
MONTHS = [dt.date(2023 + i // 12, 1 + i % 12, 1) for i in range(10, 16)]
# Each has the data that the table is written for, then the edits that a user makes.
SCENES = {
    "plain": (list(enumerate(Y)), {"B3": 40, "A7": 11.5}),
    "new gaps": (list(enumerate(Y)), {"B2": None, "A4": "N/A", "B5": "14", "B6": True}),
    "old gaps": ([(1, 2), (2, None), (3, "n/a"), (None, 9), (5, 7), (6, 12)], {"B3": 4.5}),
    "timestamps": (list(zip(SECONDS, Y, strict=True)), {"B4": 14}),
    "timestamps and gaps": (list(zip(SECONDS, [*Y[:2], ".", *Y[3:]], strict=True)), {"B7": 19}),
    "unix time": ([(1.7e9 + i / 8, y) for i, y in enumerate(Y)], {"B2": 9}),
    "text": ([("2024-01-31", "$1,200.50"), ("2024-02-01", "(3)"), ("2024-02-05", 8)], {"B4": 5}),
    "groups": ([("new", 52), ("used", 44), ("New", 56), ("used", 40)], {"A5": "new"}),
    "full": (list(zip(SECONDS, Y, strict=True)), {"B3": None}),
    "centred": (list(enumerate(Y)), {"B3": "n/a", "A2": -4}),
    "months": ([(dt.date(2023, 1 + i, 1), -1e4 * y) for i, y in enumerate(Y)], {"B2": None}),
    "days": ([(dt.date(2023, 1, 3 + i * i), y / 1e3) for i, y in enumerate(Y)], {"B3": 0.5}),
    "labels": ([("Nov", 10), ("Dec", 14), ("Q4", 24), ("Feb", 15), ("Mar", 19)], {"B3": 4}),
    "stamps": ([(202311, 10), (202312, 14), (202402, 15)], {"A4": 202403}),
    "to come": ([(1, 10), (2, 14), (3, 15), (4, "#N/A"), (5, "#N/A")], {"B5": 21}),
    "one column": ([(y,) for y in [*Y[:2], None, *Y[3:]]], {"A2": 3}),
    "quadratic": (list(enumerate(Y)), {"B3": 40, "A7": 11.5, "B4": None}),
    "quadratic, exact": ([(x / 10, x * x) for x in range(1, 8)], {"B3": 7}),
    "quadratic on years": (list(enumerate(Y, start=2019)), {"B3": "n/a"}),
    "quadratic on months": (list(zip(MONTHS, Y, strict=True)), {"B2": None}),
    "quadratic on timestamps": (list(zip(SECONDS, Y, strict=True)), {"B4": 14}),
    "exp": (list(enumerate(Y)), {"B3": 40, "A7": 11.5, "B4": None}),
    "exp on years": (list(enumerate(Y, start=2019)), {"B3": 11}),
    "exp on months": (list(zip(MONTHS, Y, strict=True)), {"B2": None}),
    "exp on timestamps": (list(zip(SECONDS, Y, strict=True)), {"B4": 14}),
    "power": ([(3**i, y) for i, y in enumerate(Y)], {"B3": 40, "A7": 11.5, "B4": None}),
    "power on years": (list(enumerate(Y, start=2019)), {"B3": 11}),
    "periods of months": (
        list(zip(MONTHS, Y, strict=True)),
        {"B2": None, "A7": dt.date(2024, 6, 1)},
    ),
    "periods of quarters, newest first": (
        [(dt.date(2024 - i // 4, 10 - 3 * (i % 4), 1), y) for i, y in enumerate(Y)],
        {"B4": 14},
    ),
    "periods of business days": (
        [(dt.date(2024, 1, day), y) for day, y in zip((3, 4, 5, 8, 10, 11), Y, strict=True)],
        {"A7": dt.date(2024, 1, 15)},
    ),
    "periods of years": ([(2000 + 5 * i, y) for i, y in enumerate(Y)], {"A7": 2035}),
    "periods of labels": ([(f"FY{20 + i}", y) for i, y in enumerate(Y)], {"B4": None}),
    "periods of stamps": ([(202311 + i + 88 * (i > 1), y) for i, y in enumerate(Y)], {"B4": 1}),
    "periods of one column": ([(y,) for y in Y], {"A3": None}),
}


def form_of(scene):
    return form if (form := re.match(r"\w+", scene)[0]) in FORMS else "basic"


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    """For each scene: as written, recalculated as it is, its data once edited, and recalculated."""
    folder, written, books = tmp_path_factory.mktemp("tables"), [], []
    for name, (rows, edits) in SCENES.items():
        source, path = openpyxl.Workbook(), folder / f"{name}.xlsx"
        for row in [("t", "v")[-len(rows[0]) :], *rows]:
            source.active.append(row)
        source.save(folder / "source.xlsx")
        assert (
            main(["table", str(folder / "source.xlsx"), "-o", str(path), "--form", form_of(name)])
            == 0
        )
        written.append(openpyxl.load_workbook(path, data_only=True).active)
        books += [openpyxl.load_workbook(path), openpyxl.load_workbook(path)]
        for address, value in edits.items():
            books[-1].active[address] = value
    results = recalculated(books, folder)
    edited = [book.active for book in books[1::2]]
    return dict(
        zip(SCENES, zip(written, results[::2], edited, results[1::2], strict=True), strict=True)
    )


@pytest.mark.parametrize("scene", SCENES)
def test_the_figures_follow_an_edit(sheets, scene):
    _, _, edited, sheet = sheets[scene]
    rows = SCENES[scene][0]
    width, last = len(rows[0]), len(rows) + 1
    cells = edited.iter_rows(1, last, 1, width, values_only=True)
    data = [[CellError("#N/A") if cell == "=#N/A" else cell for cell in row] for row in cells]
    data = [[to_excel(c) if isinstance(c, dt.date) else c for c in row] for row in data]
    headings, *expected = evaluate("LSQ_TABLE", data, None, form_of(scene))
    table = sheet.iter_rows(2, last + 1, width + 2, width + 1 + len(headings), values_only=True)
    used = [row for row in table if row[0] not in (None, "")]
    assert np.array(used, dtype=float) == pytest.approx(np.array(expected), rel=1e-10)
    left, form = width + 3 + len(headings), form_of(scene)
    panel = dict(sheet.iter_rows(3, 20, left, left + 1, values_only=True))
    data = [row[:2] for row in expected[:-1]] if form == "periods" else data
    model = form if form in ("quadratic", "exp", "power") else "linear"
    labels = ("Intercept", "Slope") if model == "linear" else "abc"
    core = dict(zip(labels, evaluate("LSQ_FIT", data, model)[0], strict=False))
    core |= {"SSE": evaluate("LSQ_SSE", data, model), "R²": evaluate("LSQ_RSQ", data, model)}
    if core.get("a") == CellError("#NUM!"):
        assert panel["a"] == "too small"
        del core["a"]
    assert {label: panel[label] for label in core} == pytest.approx(core, rel=1e-11, abs=0)


@pytest.mark.parametrize("scene", SCENES)
def test_every_saved_value_is_what_its_formula_gives(sheets, scene):
    written, sheet, _, _ = sheets[scene]
    for cell in (cell for row in written.iter_rows() for cell in row):
        found, saved = sheet[cell.coordinate].value, cell.value
        if cell.column > 1 and cell.offset(0, -1).value == "ŷ at the mean of x":
            continue  # it makes up for however the program rounded that mean
        if isinstance(saved, int | float):
            assert found == pytest.approx(saved, rel=1e-10), cell.coordinate
        elif not re.search(
            r"\dE[-+]", str(saved)
        ):  # each program has its own rule for when to use exponents
            assert (found or "") == (saved or ""), cell.coordinate


def test_the_trend_in_words_follows_an_edit(sheets):
    written, _, _, edited = sheets["months"]
    assert written["J11"].value == "Trend: -104,000 in Jan 2023, falling 15,500 a month"
    assert edited["J11"].value == "Trend: -118,000 in Feb 2023, falling 15,900 a month"
