"""Cases with known answers, public data beside the checkout, and tools that may be missing."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest

from xl_lsq import CellError
from xl_lsq.cells.addresses import Area

PROJECT = Path(__file__).resolve().parents[2]
SHARED = PROJECT.parent / "shared"
CASES = PROJECT / "tests" / "cases"
SAMPLE = PROJECT / "workbook_templates" / "sample.csv"
NIST_LINEAR = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST_LINEAR += [f"Wampler{number}" for number in range(1, 6)]
NIST_NONLINEAR = ["Bennett5", "BoxBOD", "Chwirut1", "Chwirut2", "DanWood", "ENSO", "Eckerle4"]
NIST_NONLINEAR += ["Gauss1", "Gauss2", "Gauss3", "Hahn1", "Kirby2", "Lanczos1", "Lanczos2"]
NIST_NONLINEAR += ["Lanczos3", "MGH09", "MGH10", "MGH17", "Misra1a", "Misra1b", "Misra1c"]
NIST_NONLINEAR += ["Misra1d", "Nelson", "Rat42", "Rat43", "Roszman1", "Thurber"]


def shared_file(name):
    require((SHARED / "data").is_dir(), "the reference data in ../shared/data")
    return SHARED / name


def require(found, what):
    """What a machine lacks skips a test for a user, and fails it in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


def cases(*names):
    """The cases in these files of tests/cases, such as "textbook"."""
    return [case for name in names for case in read_json(CASES / f"{name}.json")]


def read_json(path):
    return json.loads(path.read_text("utf-8"), object_hook=cell_or_object)


def cell_or_object(fields):
    return CellError(fields["error"]) if list(fields) == ["error"] else fields


def nist_linear(name):
    """x, y, the model, and the certified estimates and standard errors as two columns."""
    text = shared_file(f"data/nist/linear/{name}.dat").read_text()
    certified = np.array(re.findall(r"^\s+B\d+\s+(\S+)\s+(\S+)", text, re.MULTILINE), dtype=float)
    data = np.loadtxt(text.splitlines()[60:])
    model = "linear" if data.shape[1] > 2 else f"poly {len(certified) - 1}"
    return data[:, 1:], data[:, 0], "origin" if "NoInt" in name else model, certified


def nist_nonlinear(name):
    """x, y, the formula, and for each parameter: its name, two starts, value and standard error."""
    text = shared_file(f"data/nist/nonlinear/{name}.dat").read_text()
    formula = " ".join(
        re.search(r"^\s*(?:log\[y\]|y)\s*=(.*?)\+\s*e\s*$", text, re.S | re.M)[1].split()
    )
    for theirs, ours in {"**": "^", "[": "(", "]": ")", "arctan": "atan", "pi": "PI()"}.items():
        formula = formula.replace(theirs, ours)
    rows = re.findall(r"^\s*(b\d)\s*=\s*(\S+)\s+(\S+)\s+(\S+)\s+(\S+)", text, re.MULTILINE)
    data = np.loadtxt(text.splitlines()[60:])
    y = np.log(data[:, 0]) if "log[y]" in text else data[:, 0]
    return data[:, 1:], y, formula, [(key, *map(float, figures)) for key, *figures in rows]


def laid_out(case):
    """A case's ranges one under another, and its formula."""
    (name, *arguments), rows, texts = case["call"], [], []
    for argument in arguments:
        if isinstance(argument, list):
            area = Area(len(rows) + 1, 1, len(rows) + len(argument), len(argument[0]))
            rows, texts = [*rows, *argument], [*texts, area.address()]
        else:
            texts.append("" if argument is None else json.dumps(argument))
    return rows, f"={name}({','.join(texts)})"


def lines_among(some):
    """The cases that are one block for a straight line, which a button or a command can take."""
    names = ("LSQ_SLOPE", "LSQ_RSQ", "LSQ_FIT")
    return [
        c
        for c in some
        if c["call"][0] in names and len(c["call"]) == 2 and c["expect"] != CellError("#VALUE!")
    ]


def nist_certified_sse(name):
    text = shared_file(f"data/nist/nonlinear/{name}.dat").read_text()
    return float(re.search(r"Residual Sum of Squares:\s*(\S+)", text)[1])
