"""A long result reaches a host as an array, and is the same cells there as from `evaluate`."""

import numpy as np
import pytest

from tests.support.grids import column
from xl_lsq import CellError, evaluate
from xl_lsq.calc.wire import to_calc
from xl_lsq.cells.array_results import ArrayResult
from xl_lsq.excel import udfs
from xl_lsq.excel.launch import PACKED_RANGE
from xl_lsq.excel.wire import to_vba
from xl_lsq.functions import FUNCTIONS

N = 200
X = 45000.0 + np.arange(N)
Y = 100 + np.arange(N) / 9 + np.random.default_rng(0).normal(size=N)
TABLE = [["Day", "Price"], *np.column_stack([X, Y]).tolist()]
TABLE[9][1] = None
NEW = column("Day", None, "soon", *X.tolist())
LONG_CALLS = [
    ("LSQ_RESIDUALS", TABLE),
    ("LSQ_PREDICT", NEW, TABLE),
    ("LSQ_INTERVAL", NEW, TABLE),
    ("LSQ_INVERSE", Y, TABLE),
    ("LSQ_TABLE", TABLE),
    ("LSQ_ROLLING", 5, TABLE),
    ("LSQ_CHANNEL", TABLE),
    ("LSQ_GD", TABLE, None, None, N),
    ("LSQ_FILTER", X, Y, 2),
    ("LSQ_SOLVE", X, Y, "residual"),
    ("LSQ_RETURNS", TABLE),
    ("LSQ_ALIGN", TABLE, TABLE),
]


def unpacked(mark, width, numbers, pairs, *others):
    """As LsqValues.bas does, which the tests of the VBA run."""
    cells = np.frombuffer(numbers).tolist()
    for place, code in np.frombuffer(pairs)[1:].astype(int).reshape(-1, 2):
        cells[place] = others[code - 1]
    return [cells[start : start + width] for start in range(0, len(cells), width)]


@pytest.mark.parametrize("call", LONG_CALLS, ids=lambda call: call[0])
def test_a_long_result_stays_an_array_as_far_as_the_wire(call):
    name, *arguments = call
    result, rows = FUNCTIONS[name].answer(*arguments), evaluate(*call)
    assert isinstance(result, ArrayResult)
    assert len(result.others) < 10
    assert len(rows) >= N - 2
    assert repr(unpacked(*to_vba(result)[0])) == repr(to_vba(rows))
    assert repr(to_calc(result)) == repr(to_calc(rows))


def test_a_udf_gives_vba_an_array_and_python_rows():
    packed = (PACKED_RANGE, 2, np.column_stack([X, Y]).tobytes(), bytes(8), "", (None,))
    assert udfs.LSQ_RESIDUALS(packed).rows() == udfs.LSQ_RESIDUALS(Y, X)


def test_errors_that_differ_only_in_their_reasons_stay_apart():
    [[first, second, number]] = evaluate("LSQ_PREDICT", [["a", "b", 4]], [[1, 2], [2, 4]])
    assert (first, second, number) == (CellError("#VALUE!"), CellError("#VALUE!"), 8)
    assert '"a"' in first.reason
    assert '"b"' in second.reason
