"""Several y columns against one x, which is read once. Each y has its own gaps."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.errors import NUM, LsqError
from ..core.solver.sample import Numbering, Sample
from ..core.solver.weighting import Weighting
from .block import Block
from .error_cells import refuse_errors, with_ends_as_gaps
from .header import find_header
from .observations import Observations, observe
from .orientation import Variables, orient
from .predictors import refuse_text
from .values import Cell
from .weights import read_weighting


@dataclass(frozen=True)
class ManyY:
    shared: Observations  # x and the weights, on each row that has any y
    names: list[Cell]
    ys: Block  # below the header
    weighting: Weighting | None

    def sample(self, j: int) -> Sample:
        """Refuses only for a fault in this column."""
        shared, name, column = self.shared.sample, self.label(j), self.ys[:, j : j + 1]
        if column.marks:
            refuse_errors([column], shared.numbering)
            refuse_text(name, column, shared.numbering)
        y = column.numbers[slice(None) if shared.kept is None else shared.kept, 0]
        sample = replace(shared, y=np.ascontiguousarray(y), y_name=name)
        if not np.isfinite(y).all():
            if (infinite := np.isinf(y)).any():
                place = sample.place(int(np.argmax(infinite)))
                raise LsqError(NUM, f"A number in {place} is infinite.")
            sample = sample.keeping(np.flatnonzero(~np.isnan(y)))
        return sample.weighted_by(self.weighting) if self.weighting else sample

    def label(self, j: int) -> str:
        return f"{name:.15g}" if isinstance(name := self.names[j], float) else str(name)


def read_many_y(ys: Block, x: Block, weights: Block | None) -> ManyY:
    weighting, runs_across = read_weighting(weights), _runs_across(ys, x)
    one_y = ys[:1] if runs_across else ys[:, :1]
    _, turned_x, weights, _ = orient(one_y, x, None if weighting else weights)
    assert turned_x
    ys, count = ys.transposed() if runs_across else ys, ys.shape[not runs_across]
    numbering = Numbering(noun="column" if runs_across else "row")
    end, labels = find_header(ys, turned_x, numbering)
    names: list[Cell] = [f"y{j + 1}" for j in range(count)]
    for j, label in enumerate(labels[:count]):
        year = ys.cell(end - 1, j)
        names[j] = label or (year if isinstance(year, float) else names[j])
    ys = with_ends_as_gaps(ys[end:])
    any_y = Block(np.where(np.isnan(ys.numbers).all(axis=1, keepdims=True), np.nan, 0.0))
    variables = Variables(any_y, turned_x[end:], weights and weights[end:], runs_across)
    shared = observe(variables, numbering.after(end), ["y", *labels[count:]], may_have_header=False)
    return ManyY(shared, names, ys, weighting)


def _runs_across(ys: Block, x: Block) -> bool:
    """Each y is a column, unless only its rows are as long as x."""
    (height, width), lengths = ys.shape, [max(x.shape)] if min(x.shape) == 1 else x.shape
    if height == width:
        return x.shape[0] != height
    return width == lengths[-1] and height != lengths[0]
