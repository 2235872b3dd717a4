"""Draws the manual's pictures with LibreOffice: python docs/make_pictures.py [NAME...]

A NAME that ends in .xlsx is any workbook, whose picture goes beside it. It needs Debian's
imagemagick, poppler-utils and fonts-crosextra-carlito, and for calc.png also xvfb and x11-apps.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from tests.support.calc import Calc, ordinary_user
from tests.support.libreoffice import convert
from workbook_templates import samples
from xl_lsq.cli import main
from xl_lsq.core.series.calendar import to_days
from xl_lsq.templates import TEMPLATES, template_path

IMAGES = Path(__file__).with_name("images")
SAMPLE = IMAGES.parents[1] / "workbook_templates" / "sample.csv"
_TRIMMED = ["-trim", "+repage", "-bordercolor", "white", "-border", "12"]


def _run(*command: object) -> None:
    subprocess.run([*map(str, command)], check=True)


def _save(source: Path, picture: Path, *changes: str) -> None:
    _run("mogrify", *changes, "-colors", 256, "-strip", "-format", "png", source)
    picture.write_bytes(source.with_suffix(".png").read_bytes())


def draw(workbook: Path, picture: Path) -> None:
    """Its first printed page."""
    with tempfile.TemporaryDirectory() as folder:
        [pdf] = convert([workbook], "pdf", Path(folder))
        _run("pdftoppm", "-png", "-r", 130, "-singlefile", pdf, page := Path(folder, "page"))
        _save(page.with_suffix(".png"), picture, *_TRIMMED)


def _command(name: str, picture: Path) -> None:
    """The worked table of the sample, the report of two years' revenue, or its forecast."""
    with tempfile.TemporaryDirectory() as folder:
        source, workbook = SAMPLE, Path(folder, "out.xlsx")
        if months := {"report": 24, "forecast": 48}.get(name):
            source, rows = (
                Path(folder, "revenue.csv"),
                np.array(samples.monthly_revenue()[-months:]),
            )
            lines = map("{},{:.0f}".format, to_days(rows[:, 0]), rows[:, 1])
            source.write_text("\n".join(["Month,Revenue", *lines]))
        main([name, str(source), "-o", str(workbook)])
        draw(workbook, picture)


def _calc(picture: Path) -> None:
    """A window of Calc itself, with the extension installed."""
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1640x700x24", "-nolisten", "tcp"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        try:
            with ordinary_user() as user:
                user.xl_lsq("install", "--calc").check_returncode()
                with Calc(user, options=()) as calc:
                    _fill(calc)
                    time.sleep(3)  # for the window to be drawn
                    _run("xwd", "-root", "-silent", "-out", dump := user.home / "screen.xwd")
                    _save(dump, picture)
        finally:
            server.terminate()


def _fill(calc: Calc) -> None:
    header, *rows = (line.split(",") for line in SAMPLE.read_text().splitlines())
    calc.open()
    calc.put("A1", [header, *([*map(float, row)] for row in rows)])
    calc.press("WorkedTable", "A2")
    calc.run("sheet['A15:B15'].FormulaArray = [['Slope', '=LSQ_SLOPE(A1:B11)']]")
    calc.select("B15")
    calc.run(
        "frame = document.CurrentController.Frame\n"
        "frame.ContainerWindow.setPosSize(0, 0, 1640, 700, 15)\n"
        "[bars.removeInfobar(name) for bars in [document.CurrentController] "
        "for name in ('getinvolved', 'donate', 'whatsnew') if bars.hasInfobar(name)]"
    )


PICTURES: dict[str, Callable[[Path], None]] = {
    "worked-table": partial(_command, "table"),
    "report": partial(_command, "report"),
    "forecast": partial(_command, "forecast"),
    **{f"template-{name}": partial(draw, template_path(name)) for name in TEMPLATES},
    "calc": _calc,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PICTURES:
        if name.endswith(".xlsx"):
            draw(Path(name).resolve(), Path(name).with_suffix(".png"))
        else:
            PICTURES[name](IMAGES / f"{name}.png")
