"""Recorders for the parts of Excel that pyOpenVBA's interpreter lacks.

They check each name against the list of members that were read in Microsoft's VBA reference.
"""

from pathlib import Path

from pyopenvba.apps.excel import Range
from pyopenvba.interpreter._objects import VBAObject
from pyopenvba.interpreter._values import EMPTY, VBAInt

CHECKED_MEMBERS = {
    line.split()[0]
    for line in Path(__file__).with_name("checked_members.txt").read_text().splitlines()
    if line and not line.startswith("#")
}
_CHILDREN = {
    "Chart": "Chart",
    "ChartTitle": "ChartTitle",
    "AxisTitle": "AxisTitle",
    "Axes": "Axis",
    "Font": "Font",
    "Characters": "Characters",
    "Format": "ChartFormat",
    "Line": "LineFormat",
    "ForeColor": "ColorFormat",
    "MajorGridlines": "Gridlines",
    "Border": "Border",
    "Legend": "Legend",
    "LegendEntries": "LegendEntry",
    "TickLabels": "TickLabels",
}
_last_read = [None]


def _read(cells):
    _last_read[0] = cells
    return VBAObject.vba_value(cells)


Range.vba_value = _read


class Recorder(VBAObject):
    def __init__(self, kind):
        self.vba_type_name, self.properties = kind, {}

    def __getitem__(self, name):
        return self.properties[name]

    def checked(self, name):
        spellings = {member.lower(): member for member in CHECKED_MEMBERS}
        return spellings[f"{self.vba_type_name}.{name}".lower()].partition(".")[2]

    def vba_get(self, name, args=(), named=None):
        name = self.checked(name)
        if hasattr(self, name):
            return getattr(self, name)(*args)
        if name == "Delete":
            return self.properties.setdefault(name, True)
        key = (name, int(args[0])) if args else name
        return self.properties.setdefault(key, Recorder(_CHILDREN[name]))

    def vba_set(self, name, value, args=(), named=None, *, by_ref=False):
        self.properties[self.checked(name)] = value


class Series(Recorder):
    def __init__(self, siblings):
        super().__init__("Series")
        self.siblings = siblings

    def vba_set(self, name, value, *rest, **options):
        # Excel links a series to the range, where the interpreter hands over its values.
        super().vba_set(name, _last_read[0] if name.endswith("Values") else value)

    def Delete(self):
        self.siblings.remove(self)
        return EMPTY


class SeriesCollection(Recorder):
    def __init__(self):
        super().__init__("SeriesCollection")
        self.items = []
        self.NewSeries()  # as Excel guesses one from the selection

    def Count(self):
        return VBAInt(len(self.items), "Long")

    def NewSeries(self):
        self.items.append(Series(self.items))
        return self.items[-1]


class Chart(Recorder):
    def __init__(self):
        super().__init__("Chart")
        self.series = SeriesCollection()

    def SeriesCollection(self, index=None):
        return self.series if index is None else self.series.items[int(index) - 1]


class ChartObject(Recorder):
    def __init__(self, sheet, charts, box):
        super().__init__("ChartObject")
        self.sheet, self.charts, self.box = sheet, charts, box
        self.shape = sheet.add_shape(
            **dict(zip(("left", "top", "width", "height"), box, strict=True))
        )
        self.properties["Chart"] = Chart()
        charts.append(self)

    def Delete(self):
        self.sheet.remove_shape(self.shape.name)
        self.charts.remove(self)
        return EMPTY


class ChartObjects(Recorder):
    def __init__(self, sheet, charts):
        super().__init__("ChartObjects")
        self.sheet, self.charts = sheet, charts

    def Count(self):
        return sum(frame.sheet.sheet is self.sheet.sheet for frame in self.charts)

    def Add(self, *box):
        return ChartObject(self.sheet, self.charts, [float(edge) for edge in box])
