import numpy as np
import openpyxl
import pytest

from tests.support.shared import SAMPLE, shared_file
from xl_lsq.core.models.names import MODEL_WORDS


def sheet_rows(path):
    sheet = openpyxl.load_workbook(path).active
    assert len(sheet._charts) == 3
    assert not any(cell.data_type in "fe" for row in sheet.iter_rows() for cell in row)
    return {row[0]: row[1:8] for row in sheet.iter_rows(values_only=True)}


# The sample is too straight to determine these.
BENT = {"5pl": "4pl", "svensson": "svensson", "segmented": "kinks", "segmented 2": "kinks"}


@pytest.mark.parametrize("model", BENT)
def test_models_that_need_a_shape(run, tmp_path, model):
    x = np.geomspace(0.25, 30, 40)
    y = {
        "4pl": 9 - 8 / (1 + (x / 3) ** 2),
        "svensson": 4
        + (1 - np.exp(-x)) / x
        - 3 * np.exp(-x)
        + 16 * (1 - np.exp(-x / 8)) / x
        - 2 * np.exp(-x / 8),
        "kinks": x - 3 * np.maximum(x - 3, 0) + 4 * np.maximum(x - 12, 0),
    }[BENT[model]]
    rows = np.c_[x, y + np.random.default_rng(0).normal(0, 1e-4, 40)]
    np.savetxt(source := tmp_path / "in.csv", rows, delimiter=",", header="x,Sales", comments="")
    code, output, _ = run("report", source, "--model", model, "-o", tmp_path / "out.xlsx")
    assert (code, "Sales = " in output) == (0, True)
    assert sheet_rows(tmp_path / "out.xlsx")["Observations"][0] == 40


@pytest.mark.parametrize("model", [*(m for m in MODEL_WORDS if m not in BENT), "a*x^b; a=1; b=1"])
def test_every_model(run, tmp_path, model):
    code, output, _ = run("report", SAMPLE, "--model", model, "-o", tmp_path / "out.xlsx")
    assert (code, "Sales = " in output) == (0, True)
    assert sheet_rows(tmp_path / "out.xlsx")["Observations"][0] == 10


def test_thirty_predictors_and_many_rows(run, tmp_path):
    x = np.random.default_rng(0).integers(99, size=(3000, 30))
    header = ",".join(f"c{j}" for j in range(31))
    np.savetxt(
        tmp_path / "wide.csv", np.c_[x, x @ np.arange(30)], "%d", ",", header=header, comments=""
    )
    assert "Choose with --x and --y" in run("report", tmp_path / "wide.csv")[2]
    assert run("report", tmp_path / "wide.csv", "--y", "c30", "-o", tmp_path / "out.xlsx")[0] == 0
    assert sheet_rows(tmp_path / "out.xlsx")["c29"][0] == 29


def test_mario_karts_two_outliers_are_named_by_their_sheet_rows(run):
    output = run(
        "report",
        shared_file("data/openintro/mariokart.csv"),
        "--x",
        "cond,wheels",
        "--y",
        "total_pr",
    )[1]
    assert "Row 21 is an outlier" in output
    assert "Row 66 is an outlier" in output
