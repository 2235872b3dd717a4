import numpy as np
import pytest

from xl_lsq.core.solver.spans import spans, tight_spans


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("n", [1, 7, 10_000, 10_001, 23_456])
def test_spans_hold_every_value_in_any_layout(n, order):
    x = np.random.default_rng(n).normal([[0], [45_000], [0]], size=(3, n)).copy(order)
    x[2, -1] = np.nan
    tight, loose = tight_spans(x), spans(x)
    assert [span[:2] for span in tight[:2]] == [(row.min(), row.max()) for row in x[:2]]
    for row, span in zip(x[:2], loose, strict=False):
        assert span.lowest <= row.min() <= row.max() <= span.highest
        assert np.sqrt(np.mean(row**2)) <= span.rms
    assert np.isnan([tight[2][:2], loose[2][:2]]).all()
