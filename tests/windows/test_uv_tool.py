"""The README's route for Windows: uv tool install, then xl-lsq install."""

import re
import shlex

import openpyxl
import pytest

from tests.support.shared import PROJECT, SAMPLE
from tests.support.simulated_excel import SimulatedExcel
from tests.support.wine import RemoteWindows, windows_path


@pytest.fixture(scope="module")
def xl_lsq(wine):
    """The README's command, but for its downloads: Python and the wheels are at hand."""
    [command] = re.findall(
        r"^uv (tool install .*)", (PROJECT / "README.md").read_text("utf-8"), re.M
    )
    python = shlex.quote(windows_path(wine.root / "python" / "python.exe"))
    arguments = shlex.split(command.replace("--managed-python --python 3.11", f"--python {python}"))
    offline = ["--offline", "--no-index", "--find-links", windows_path(wine.root / "wheels")]
    # Wine 8 can crash after a program has ended, if its threads were ending too, as uv's are.
    # A parent inside Wine still gets the program's own exit code.
    result = wine.run(wine.python, "-m", "uv", *arguments, *offline, "--reinstall", cwd=PROJECT)
    assert result.returncode == 0, result.stderr
    [program] = wine.drive.glob("users/*/.local/bin/xl-lsq.exe")
    yield lambda *words: wine.run(program, *words)
    wine.run(program, "uninstall")


def test_the_addin_starts_the_tools_own_python(wine, xl_lsq):
    assert xl_lsq("install").returncode == 0
    assert re.findall(r"BROKEN +(\S+)", xl_lsq("doctor").stdout) == ["Excel"]
    [addin] = wine.installed_addins()
    excel = SimulatedExcel(addin, RemoteWindows(wine))
    try:
        assert excel.enter("A1", "=LSQ_SLOPE({1,3,5})") == 2
        assert excel.windows.in_server("__import__('sys').prefix").endswith(r"uv\tools\xl-lsq")
    finally:
        excel.windows.close()


def test_report(xl_lsq, tmp_path):
    (data := tmp_path / "données.csv").write_text("x,y\n2,0\n2,1\n6,2\n8,3\n10,3\n")
    result = xl_lsq("report", windows_path(data), "-o", windows_path(tmp_path / "report.xlsx"))
    assert "y = -0.125 + 0.34375 × x" in result.stdout, result.stderr
    rows = openpyxl.load_workbook(tmp_path / "report.xlsx").active.iter_rows(values_only=True)
    assert {row[0]: row[1] for row in rows}["x"] == 0.34375


def test_eval(xl_lsq):
    result = xl_lsq("eval", windows_path(SAMPLE), "=LSQ_SLOPE({1,3,5})*COUNT(A:A)")
    assert result.stdout.strip() == "20", result.stderr
