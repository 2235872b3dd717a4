import datetime as dt

import openpyxl
import pandas as pd
import pytest

import xl_lsq
from tests.support.quarters import ROWS, assert_is_its_forecast_sheet
from tests.support.shared import shared_file


def written(run, source, *options):
    target = source.with_name("out.xlsx")
    code, output, error = run("forecast", source, "-o", target, "--force", *options)
    assert (code, error) == (0, "")
    sheet = openpyxl.load_workbook(target).active
    assert len(sheet._charts) == 1
    assert not any(cell.data_type in "fe" for row in sheet.iter_rows() for cell in row)
    return output, list(sheet.iter_rows(values_only=True))


@pytest.mark.parametrize("runs_across", [False, True])
def test_quarters(run, tmp_path, runs_across):
    rows = [["=Quarter", "=Sales"], *ROWS[1:]]
    lines = (",".join(map(str, row)) for row in (zip(*rows, strict=True) if runs_across else rows))
    (source := tmp_path / "in.csv").write_text("\n".join(lines))
    output, sheet = written(run, source, "--horizon", 4)
    assert_is_its_forecast_sheet(sheet, 4)
    assert ["Q4", "FY25", "160", "160", "160"] in map(str.split, output.splitlines())


def test_retail_sales_give_what_the_pandas_form_gives(run, tmp_path):
    sales = pd.read_csv(shared_file("data/finance/retail_sales_monthly.csv"), parse_dates=["ds"])
    sales[::-1].to_csv(source := tmp_path / "in.csv", index=False)
    output, sheet = written(run, source)
    expected = xl_lsq.forecast(sales.y, 12, sales.ds)
    rows = [row[:4] for row in sheet if isinstance(row[0], dt.datetime)]
    assert [row[0] for row in rows] == expected.index.tolist()
    assert [row[1:] for row in rows] == pytest.approx(expected.to_numpy(), rel=1e-14)
    assert "December" in output and "too narrow" not in output
    assert "too narrow" in run("forecast", source, "--model", "exp", "--season", 12)[1]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Sales\n10\n12", "3 14 n/a n/a"),
        ("Sales\n5\n5\n5\n5", "5 5 5 5"),
        ("Month,y\n202310,1\n202311,2\n202312,3", "202401 4 4 4"),
        (
            "When,y\n2024-01-01 22:00,1\n2024-01-01 22:30,2\n2024-01-01 23:00,3",
            "2024-01-01 23:30 4 4 4",
        ),
    ],
)
def test_short_series(run, tmp_path, text, line):
    (source := tmp_path / "in.csv").write_text(text)
    output, _ = written(run, source)
    assert line.split() in map(str.split, output.splitlines())
    assert "too little history" in output or "Last value" in output


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--horizon=0", "from 1 to"),
        ("--season=x", "season must be"),
        ("--model=ets", "one of: auto, linear"),
    ],
)
def test_a_bad_option(run, tmp_path, option, cause):
    (source := tmp_path / "in.csv").write_text("1\n2\n4")
    code, output, error = run("forecast", source, option)
    assert (code, output, cause in error) == (1, "", True)
