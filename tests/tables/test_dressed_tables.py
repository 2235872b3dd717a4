"""However a table is dressed, it gives its own slope or a refusal, and never another number."""

import random

import pytest

from tests.support.dressing import as_text, dressed
from xl_lsq import fit
from xl_lsq.cells.block import Block
from xl_lsq.core.errors import Refusal
from xl_lsq.files.file_reports import Choices, select_in_file
from xl_lsq.tables.column_choice import ColumnRequest
from xl_lsq.tables.selection import SelectedArea, select

TRIALS = 600


def from_cells(table, request, chance, folder):
    return select([SelectedArea(1, 1, Block.of_rows(table.rows))], request)


def from_a_file(table, request, chance, folder):
    (path := folder / "data.csv").write_text(as_text(table.rows, chance), "utf-8", newline="")
    return select_in_file(path, Choices(request))[1]


def outcomes(read, seeds, folder):
    """The seeds that gave another number, and the refusals."""
    wrong, refusals = [], {}
    for seed in seeds:
        table = dressed(chance := random.Random(seed))
        request = ColumnRequest("Choose.", [table.x] if table.x else (), table.y)
        try:
            sample = read(table, request, chance, folder).data.sample
        except Refusal as refusal:
            refusals[seed] = str(refusal)
            continue
        if fit(sample.x.T, sample.y).coefficients[1] != pytest.approx(table.slope, rel=1e-11):
            wrong.append(seed)
    return wrong, refusals


@pytest.mark.parametrize("read", [from_cells, from_a_file])
def test_the_clean_slope_or_a_refusal(read, tmp_path):
    wrong, refusals = outcomes(read, range(TRIALS), tmp_path)
    assert wrong == []
    assert len(refusals) < 0.02 * TRIALS, refusals
