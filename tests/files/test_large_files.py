"""Long tables, progress, and input past the limits."""

import os
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest
import xlsxwriter

from tests.support.libreoffice import convert
from xl_lsq import evaluate
from xl_lsq.files import xlsx_rows

posix = pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit and a pty")


@pytest.fixture
def long_file(tmp_path):
    book = openpyxl.Workbook()
    for row in [("t", "v"), *np.random.default_rng(0).normal(size=(2600, 2)).round(9).tolist()]:
        book.active.append(row)
    for address, value in {"B90": None, "A700": "n/a", "A701": "-", "B2601": "1.5"}.items():
        book.active[address] = value
    book.save(path := tmp_path / "long.xlsx")
    return path


def cells(path, **options):
    sheet = openpyxl.load_workbook(path, **options).active
    return [[(cell.value or None, cell.number_format) for cell in row] for row in sheet]


def test_a_long_table_is_the_one_that_xlsxwriter_would_write(run, long_file, monkeypatch):
    ours, theirs = long_file.with_name("ours.xlsx"), long_file.with_name("theirs.xlsx")
    monkeypatch.setattr(xlsx_rows, "_STRETCH", 1000)
    run("table", long_file, "-o", ours)
    monkeypatch.setattr(xlsx_rows, "_FEWEST_ROWS", 10**9)
    run("table", long_file, "-o", theirs)
    assert b't="shared"' in zipfile.ZipFile(ours).read("xl/worksheets/sheet1.xml")
    assert cells(ours, data_only=True) == cells(theirs, data_only=True)
    # LibreOffice spells out each shared formula.
    saved = convert([ours, theirs], "xlsx", ours.parent / "again")
    formulas, expected = ([[cell[0] for cell in row] for row in cells(path)] for path in saved)
    assert formulas == expected


@posix
def test_progress_shows_on_a_terminal_only(long_file):
    import pty
    import termios

    command = [sys.executable, "-m", "xl_lsq", "table", long_file, "--force", "-o"]
    command.append(long_file.with_name("out.xlsx"))
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    shown = os.read(screen, 100_000).decode()
    assert all(words in shown for words in ("Reading long.xlsx", "Writing out.xlsx", "0%"))


def within_caps(*arguments):
    capped = 'ulimit -d 700000 && ulimit -t 20 && exec "$@"'
    command = ["sh", "-c", capped, "sh", sys.executable, "-m", "xl_lsq", *arguments]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(command, capture_output=True, text=True, check=False, env=one_thread)


@posix
@pytest.mark.parametrize("stray", ["W1048576", "XFD1048576", "B1048576", "XFD2"])
def test_a_stray_cell_far_away_costs_nothing(tmp_path, stray):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["x", 1, 2, 3, 4])
        sheet.write_column("B1", ["y", 3, 5, "=B3+2", 9])
        sheet.write(stray, 1)
    assert "Slope      2\n" in within_caps("table", path).stdout
    assert within_caps("eval", path, "=LSQ_SLOPE(A1:B5)").stdout == "2\n"


def diagonal(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for step in range(1000):
            sheet.write(1000 * step, step, 1)


def sparse(path):
    with path.open("wb") as file:
        file.truncate(2**31)


def bomb(path):
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("xl/workbook.xml", "")
        package.filelist[0].file_size = 2**30 + 1


@posix
@pytest.mark.parametrize(
    ("write", "words"),
    [
        (lambda path: path.write_text("1,2\n" * 1_048_577), "1,048,577 lines"),
        (lambda path: path.write_text("," * 30_000 + "\n1,2" * 1000), "30,031,001 cells"),
        (lambda path: path.write_text("1," * 25_000_001), "25,000,001 fields"),
        (sparse, "2,147,483,648 bytes"),
        (diagonal, "and the limit is 25,000,000"),
        (bomb, "limit of 1 GiB"),
    ],
)
def test_a_file_past_a_limit_is_refused_within_caps(tmp_path, write, words):
    write(path := tmp_path / "data")
    done = within_caps("table", path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert words in done.stderr


@pytest.mark.parametrize("data", [range(10**12), np.broadcast_to(1.0, (10**10, 2))])
def test_data_past_the_limit_is_refused_unread(data):
    assert "the limit is 10,000,000" in evaluate("LSQ_SLOPE", data).reason


def test_a_result_past_the_limit_is_refused():
    x = np.arange(2_100_000.0)
    assert "The result has 10,500,005 cells" in evaluate("LSQ_TABLE", x % 7, x).reason
