"""The UDFs that one would write from xlwings' own documentation."""

import numpy as np
import xlwings as xw


@xw.func
@xw.arg("data", np.array, ndim=2)
def slope(data):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN201 - hints are converters
    return np.polyfit(data[:, 0], data[:, 1], 1)[0]


@xw.func
@xw.arg("data", np.array, ndim=2)
def table(data):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN201
    x, y = data.T
    return np.column_stack([x, y, x * y, x * x, (y - np.polyval(np.polyfit(x, y, 1), x)) ** 2])
