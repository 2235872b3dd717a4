"""Having LibreOffice recalculate a workbook."""

import shutil
import subprocess

import openpyxl

from .shared import require


def convert(paths, kind, folder):
    office = require(shutil.which("soffice"), "LibreOffice")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [office, profile, "--headless", "--convert-to", kind, "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=180)
    return [folder / f"{path.stem}.{kind}" for path in paths]


def recalculated(books, folder):
    """The first sheet's values for each openpyxl workbook, which holds no results of its own."""
    paths = [folder / f"edited {number}.xlsx" for number in range(len(books))]
    for book, path in zip(books, paths, strict=True):
        book.save(path)
    results = convert(paths, "xlsx", folder / "recalculated")
    return [openpyxl.load_workbook(path, data_only=True).worksheets[0] for path in results]
