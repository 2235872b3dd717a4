"""Reference data that lives beside the checkout, and tools that a machine may lack."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest

from xl_lsq import CellError

PROJECT = Path(__file__).resolve().parents[2]
SHARED = PROJECT.parent / "shared"
SAMPLE = PROJECT / "workbook_templates" / "sample.csv"
NIST_LINEAR = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST_LINEAR += [f"Wampler{number}" for number in range(1, 6)]
NIST_NONLINEAR = sorted(path.stem for path in SHARED.glob("data/nist/nonlinear/*.dat"))


def shared_file(name):
    if not (SHARED / name).exists():
        pytest.skip(f"the reference file ../shared/{name} is not beside this checkout")
    return SHARED / name


def require(found, what):
    """A missing tool skips a test on a user's machine, and fails it in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


def cases(name):
    path = SHARED / name
    if not path.exists():
        return []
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
