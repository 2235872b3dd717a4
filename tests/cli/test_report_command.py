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


@pytest.mark.parametrize("model", [*MODEL_WORDS, "a*x^b; a=1; b=1"])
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
