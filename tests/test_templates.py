import io
import zipfile

import numpy as np
import openpyxl
import pytest
import statsmodels.api as sm

from workbook_templates.__main__ import BUILDERS
from xl_lsq import CellError
from xl_lsq.files.engine import Engine
from xl_lsq.files.xlsx_formulas import to_calculate
from xl_lsq.templates import TEMPLATES, template_path

lengths = pytest.mark.parametrize("length", [7, 700])


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        return {name: package.read(name) for name in package.namelist()}


@pytest.mark.parametrize("name", TEMPLATES)
def test_it_is_current_and_has_saved_values_and_no_macro(name):
    committed = parts(template_path(name).read_bytes())
    assert committed == parts(BUILDERS[name]().workbook()), "run python -m workbook_templates"
    assert not any("vba" in part.lower() for part in committed)
    assert b't="e"' not in committed["xl/worksheets/sheet1.xml"]
    assert (b"LSQ_" in committed["xl/worksheets/sheet1.xml"]) == (
        name not in ("worked-table", "line-explorer")
    )


@pytest.fixture
def pasted(tmp_path):
    def pasted(name, top, inputs=(), **columns):
        """A function that gives a cell's value, once the data is replaced and all recalculated."""
        book = openpyxl.load_workbook(template_path(name))
        sheet = book.active
        for letter, values in columns.items():
            for row in range(top, max(top + len(values), 500)):
                sheet[f"{letter}{row}"] = (
                    float(values[row - top]) if row - top < len(values) else None
                )
        for address, value in dict(inputs).items():
            sheet[address] = value
        book.save(tmp_path / "pasted.xlsx")
        engine = Engine(to_calculate(tmp_path / "pasted.xlsx"))
        engine.workbook.evaluate_all()

        def value(address):
            return engine.to_result(
                engine.workbook.get_value(sheet.title, sheet[address].row, sheet[address].column)
            )

        plotted = [
            ref.f.split("!")[1]
            for chart in sheet._charts
            for s in chart.series
            for ref in ((s.xVal or s.cat).numRef, (s.yVal or s.val).numRef)
        ]
        cells = [cell for area in plotted for row in sheet[area.replace("$", "")] for cell in row]
        value.chart_is_sound = all(
            isinstance(value(cell.coordinate), float) for cell in cells if cell.value is not None
        )
        return value

    return pasted


def points(length):
    random = np.random.default_rng(length)
    x = 1 + random.permutation(length) * 1.5
    y = 30 + 2 * x + random.normal(size=length)
    return x, y, sm.OLS(y, sm.add_constant(x)).fit()


@lengths
def test_worked_table(pasted, length):
    x, y, peer = points(length)
    value = pasted("worked-table", 7, A=x, B=y)
    expected = [x @ y, *peer.params[::-1], peer.ssr, peer.rsquared]
    assert [*map(value, ("F5", "K8", "K10", "K12", "K14"))] == pytest.approx(expected, rel=1e-9)
    assert value.chart_is_sound


@lengths
def test_line_explorer(pasted, length):
    x, y, peer = points(length)
    value = pasted("line-explorer", 7, {"K7": 2, "K8": 29}, A=x, B=y)
    expected = [((y - 29 - 2 * x) ** 2).sum(), peer.params[1], peer.ssr]
    assert [*map(value, ("K9", "L7", "L9"))] == pytest.approx(expected, rel=1e-8)
    assert value.chart_is_sound


@pytest.mark.parametrize(("name", "slope"), [("worked-table", "K8"), ("line-explorer", "L7")])
def test_rows_past_a_native_templates_end_are_not_left_out_silently(pasted, name, slope):
    x, y, _ = points(1001)
    value = pasted(name, 7, A=x, B=y)
    assert (value(slope), "more than 1,000 rows" in value("A3")) == (CellError("#N/A"), True)


@pytest.mark.parametrize("length", [9, 120])
def test_revenue_forecast(pasted, length):
    quarters = np.datetime64("1995-01") + 3 * np.arange(length + 1).astype("m8[M]")
    days = (quarters.astype("M8[D]") - np.datetime64("1899-12-30")).astype(float)
    revenue = 1000 * 1.05 ** (np.arange(length + 1) / 4) * np.resize([0.8, 1, 0.9, 1.4], length + 1)
    value = pasted("revenue-forecast", 2, {"E6": 4}, A=days[:-1], B=revenue[:-1])
    assert [*map(value, ("E9", "E31", "F31"))] == pytest.approx([0.05, days[-1], revenue[-1]])
    assert value.chart_is_sound


@lengths
def test_stock_beta(pasted, length):
    days, (market, own) = (
        45000 + np.arange(length + 1),
        np.random.default_rng(0).normal(0, 0.01, (2, length)),
    )
    stock = 1.4 * market + own
    prices = [np.cumprod(np.append(50, 1 + moves)) for moves in (stock, market)]
    value = pasted("stock-beta", 2, A=days[::-1], B=prices[0][::-1], D=days, E=prices[1])
    betas = [
        np.polyfit(market[rows], stock[rows], 1)[0] for rows in (slice(None), slice(-60, None))
    ]
    assert [*map(value, ("H9", "H14", "H13"))] == pytest.approx([*betas, length])
    assert value.chart_is_sound


@lengths
def test_price_channel(pasted, length):
    x, y, peer = points(length)
    value, last = pasted("price-channel", 2, A=45000 + 2 * x, B=y), x.argmax()
    expected = [y[last], peer.fittedvalues[last], peer.resid[last] / peer.scale**0.5]
    assert [*map(value, ("E8", "E9", "E12"))] == pytest.approx(expected)
    assert value.chart_is_sound


@lengths
def test_cost_behaviour(pasted, length):
    x, y, peer = points(length)
    value = pasted("cost-behaviour", 2, A=x, B=y)
    high_low = (y[x.argmax()] - y[x.argmin()]) / np.ptp(x)
    assert [*map(value, ("E8", "E9", "F9", "E10"))] == pytest.approx(
        [*peer.params, high_low, peer.params @ [1, 700]]
    )
    assert value.chart_is_sound


@lengths
def test_curve_fitting(pasted, length):
    x, y, _ = points(length)
    y = 3 * x**0.5 * (1 + (y - 30 - 2 * x) / 1e4)
    value = pasted("curve-fitting", 2, {"E17": 6}, A=x, B=y)
    assert [*map(value, ("E12", "E19"))] == [
        "power",
        pytest.approx(4, rel=1e-3),
    ]
    assert value.chart_is_sound


def test_curve_fitting_by_a_named_curve(pasted):
    x = np.arange(1.0, 13)
    value = pasted(
        "curve-fitting", 2, {"E13": "michaelis-menten", "E17": 6}, A=x, B=8 * x / (3 + x)
    )
    assert [*map(value, ("E14", "E19"))] == pytest.approx([1, 9])
    assert value.chart_is_sound


@pytest.mark.parametrize("weights", ["none", "1/y^2"])
def test_standard_curve(pasted, weights):
    x = np.append(0, np.geomspace(1e-12, 1e-7, 29))
    inputs = {"E6": weights, "E34": 1.5, "E35": 4, "E36": 2.9999, "E37": None, "E129": 2.5}
    value = pasted("standard-curve", 2, inputs, A=x, B=1 + 2 / (1 + x / 1e-9))
    assert [*map(value, ("F34", "F129"))] == pytest.approx([3e-9, 1e-9 / 3], abs=0, rel=1e-9)
    notes = ["", "Not on the curve", "Outside the standards", ""]
    assert [value(f"I{row}") for row in range(34, 38)] == notes
    assert value("F37") == ""
    assert value.chart_is_sound


@pytest.mark.parametrize(("row", "rows_read"), [(110, 114), (900, 1_048_576)])
def test_data_below_a_long_gap_is_still_read(tmp_path, row, rows_read):
    book = openpyxl.load_workbook(template_path("cost-behaviour"))
    book.active[f"A{row}"] = book.active[f"B{row}"] = 1
    book.save(tmp_path / "pasted.xlsx")
    engine = Engine(to_calculate(tmp_path / "pasted.xlsx"))
    assert engine.workbook.evaluate_cell("Cost behaviour", 2, 13) == rows_read


def test_the_command_lists_and_copies(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [line.split()[0] for line in run("template")[1].splitlines()] == list(BUILDERS)
    assert run("template", "stock-beta")[0] == 0
    assert (tmp_path / "stock-beta.xlsx").read_bytes() == template_path("stock-beta").read_bytes()
    assert "--force" in run("template", "stock-beta")[2]
    assert "There are: worked-table" in run("template", "../sample")[2]
