"""The models, and how each turns a sample into a linear problem."""

from dataclasses import dataclass

import numpy as np

from .axes import Axis, log_axis, median_axis, plain_axis
from .design import Design
from .errors import NUM, VALUE, LsqError, counted, quoted
from .precision import Floats
from .sample import Sample
from .spans import Span
from .terms import Columns, Powers, Terms

MAX_DEGREE = 20
MAX_TERMS = 250
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Model:
    name: str
    has_constant: bool = True
    degree: int = 1
    logs_x: bool = False
    logs_y: bool = False

    def term_names(self, x_names: tuple[str, ...]) -> tuple[str, ...]:
        """A label for each coefficient."""
        if self.degree > 1:
            powers = (str(power).translate(_SUPERSCRIPTS) for power in range(2, self.degree + 1))
            x_names = (x_names[0], *(x_names[0] + power for power in powers))
        elif self.logs_x:
            x_names = tuple(f"ln({name})" for name in x_names)
        constant = "Factor" if self.logs_y else "Intercept"
        return (constant, *x_names) if self.has_constant else x_names

    def design(self, sample: Sample) -> Design:
        terms = self._terms(sample)
        return Design(
            sample,
            terms,
            self._axis(sample, sample.y_name, sample.y, sample.y_span, self.logs_y),
            self.has_constant,
        )

    def _terms(self, sample: Sample) -> Terms:
        if sample.has_categories and (self.degree > 1 or self.logs_x):
            raise LsqError(VALUE, f"The {self.name} model needs numbers for x, and x holds words.")
        if self.degree == 1:
            variables = zip(sample.names, sample.x, sample.x_spans, strict=True)
            return Columns(
                tuple(self._axis(sample, *variable, self.logs_x) for variable in variables)
            )
        if len(sample.x) > 1:
            columns = counted(len(sample.x), "column")
            raise LsqError(VALUE, f"A polynomial takes one x column, and x has {columns}.")
        return Powers(median_axis(sample.x[0]), self.degree)

    def _axis(self, sample: Sample, name: str, values: Floats, span: Span, log: bool) -> Axis:
        if not log:
            return plain_axis(span, may_shift=self.has_constant)
        lowest, highest = float(values.min()), float(values.max())
        if lowest <= 0:
            index = int(np.argmax(values <= 0))
            raise LsqError(
                NUM,
                f"The {self.name} model needs {quoted(name)} above zero, "
                f"but it is {values[index]:g} in {sample.place(index)}.",
            )
        if highest / lowest > 1e300:
            raise LsqError(NUM, f"{quoted(name)} spans more than 300 powers of ten.")
        return log_axis(lowest, highest)


def polynomial(degree: int) -> Model:
    if not 1 <= degree <= MAX_DEGREE:
        raise LsqError(NUM, f"A polynomial's degree must be from 1 to {MAX_DEGREE}.")
    return Model(f"poly {degree}", degree=degree)


LINEAR = Model("linear")
EXP = Model("exp", logs_y=True)
NAMED_MODELS = {
    model.name: model
    for model in (
        LINEAR,
        Model("origin", has_constant=False),
        Model("quadratic", degree=2),
        Model("cubic", degree=3),
        EXP,
        Model("power", logs_x=True, logs_y=True),
        Model("log", logs_x=True),
    )
}
