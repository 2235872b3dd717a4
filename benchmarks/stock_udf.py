"""The UDF that one would write from xlwings' own documentation."""

import numpy as np
import xlwings as xw


@xw.func
@xw.arg("data", np.array, ndim=2)
def slope(data):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN201 - hints are converters
    return np.polyfit(data[:, 0], data[:, 1], 1)[0]
