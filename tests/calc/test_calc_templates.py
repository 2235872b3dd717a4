"""Each template, recalculated by Calc before and after new data is pasted in."""

import numpy as np
import openpyxl
import pytest

from xl_lsq import CellError, evaluate
from xl_lsq.templates import TEMPLATES, template_path

DAYS = (45000 + 7 * np.arange(600.0)).tolist()
X, Y = 50 * np.exp(np.random.default_rng(0).normal(0.002, 0.02, (2, 600)).cumsum(1))
POINTS, PRICES, INDEX = (np.column_stack(pair).tolist() for pair in ((X, Y), (DAYS, Y), (DAYS, X)))
DOSES = np.geomspace(0.1, 900, 40)
ASSAY = np.column_stack([DOSES, 3 * DOSES / (20 + DOSES) + np.sin(DOSES) / 50]).tolist()
# What is pasted where, and a headline cell with the call that gives it.
PASTES = {
    "worked-table": ({"A7": POINTS}, "K8", ("LSQ_SLOPE", POINTS), None),
    "line-explorer": ({"A7": POINTS}, "L7", ("LSQ_SLOPE", POINTS), None),
    "revenue-forecast": ({"A2": PRICES}, "F31", ("LSQ_FORECAST", 1, PRICES), (0, 1)),
    "stock-beta": ({"A2": PRICES, "D2": INDEX}, "H9", ("LSQ_BETA", PRICES, INDEX, 0.04), (1, 1)),
    "price-channel": ({"A2": PRICES}, "E13", ("LSQ_CAGR", PRICES), None),
    "cost-behaviour": ({"A2": POINTS}, "F9", ("LSQ_HIGH_LOW", POINTS), (0, 1)),
    "curve-fitting": (
        {"A2": ASSAY, "E13": [["4pl"]]},
        "E19",
        ("LSQ_INVERSE", 0.25, ASSAY, "4pl"),
        (0, 0),
    ),
    "standard-curve": ({"A2": ASSAY}, "G36", ("LSQ_INVERSE", 1, ASSAY, "4pl"), (0, 1)),
}


def shown(calc):
    """The page, and the figures behind its charts. The stock's hidden arrays lie beyond."""
    rows = enumerate(calc.values("A1:Q1010"), 1)
    return {(i, j): cell for i, row in rows for j, cell in enumerate(row, 1) if cell != ""}


@pytest.mark.parametrize("name", TEMPLATES)
def test_template(calc, name):
    saved = openpyxl.load_workbook(template_path(name), data_only=True).active
    assert calc.user.xl_lsq("template", name).returncode == 0
    calc.open((calc.user.home / f"{name}.xlsx").as_uri())
    calc.seconds()
    for place, cell in shown(calc).items():
        if isinstance(wanted := saved.cell(*place).value, str):
            assert cell == wanted
        elif not saved.cell(*place).is_date:
            assert cell == pytest.approx(wanted, rel=1e-9, abs=1e-11), place

    pastes, headline, call, index = PASTES[name]
    for corner, rows in pastes.items():
        calc.put(corner, rows)
    result = evaluate(*call)
    assert calc.values(headline)[0][0] == pytest.approx(
        result[index[0]][index[1]] if index else result
    )
    errors = [place for place, cell in shown(calc).items() if isinstance(cell, CellError)]
    assert errors == []
