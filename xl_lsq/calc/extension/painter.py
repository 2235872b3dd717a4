"""Painting the report that reports/plain.py describes."""

from itertools import count
from typing import Any

import uno
from com.sun.star.awt import Rectangle, Size
from com.sun.star.chart import TimeIncrement, TimeInterval
from com.sun.star.chart2 import IncrementData, Symbol
from com.sun.star.table import BorderLine2

from .names import TITLE
from .selection import ENGLISH

_CHARACTER = 200  # lengths are in hundredths of a millimetre
_CIRCLE, _CONTENTS = 8, 1 | 2 | 4 | 16
_CATEGORY_AXIS, _DATE_AXIS = 2, 4  # chart2.AxisType
_TIME_UNITS = ("days", "months", "years")  # in chart.TimeUnit's order


def _enum(kind: str, name: str) -> Any:
    return uno.Enum(f"com.sun.star.{kind}", name)


def _new(service: str) -> Any:
    return uno.getComponentContext().ServiceManager.createInstance(f"com.sun.star.{service}")


def _write(cells: Any, kind: str, content: Any) -> None:
    """A column that fills down has only its first formula."""
    first, rows = content[0], [[item] for item in content]
    if kind == "array":
        cells.ArrayFormula = first
        return
    # Calc's undo can leave a pasted array behind, but it clears a typed cell and a fill.
    # Values are pasted over those, since its redo would take typed text for a formula.
    cells[0, 0].Formula = first if kind == "formulas" else "0"
    if cells.Rows.Count > 1:
        down, copy = _enum("sheet.FillDirection", "TO_BOTTOM"), _enum("sheet.FillMode", "SIMPLE")
        cells.fillSeries(down, copy, _enum("sheet.FillDateMode", "FILL_DATE_DAY"), 1, 1e300)
    if kind == "values":
        cells.DataArray = rows
    elif len(content) > 1:
        cells.FormulaArray = rows


class Painter:
    def __init__(self, document: Any, sheet: Any) -> None:
        self._document, self._sheet = document, sheet

    def paint(self, report: dict[str, Any]) -> None:
        for part in report["widths"]:
            column = self._sheet.Columns[part["column"] - 1]
            width = round(part["characters"] * _CHARACTER)
            # A column that holds something elsewhere is never narrowed.
            if width > column.Width or not column.queryContentCells(_CONTENTS).Count:
                column.Width = width
        for part in report["cells"]:
            cells = self._sheet[part["area"]]
            self._style(cells, part["style"])
            if part["content"]:
                _write(cells, part["kind"], part["content"])
        for chart in report["charts"]:
            self._chart(chart)
        if report["new_sheet"]:
            self._page(report["page"])

    def _page(self, page: dict[str, Any]) -> None:
        """Scaling belongs to a page style, which the user's own sheets must not share."""
        self._sheet.setPrintAreas([self._sheet[page["area"]].RangeAddress])
        styles = self._document.StyleFamilies["PageStyles"]
        shape = "landscape" if page["is_landscape"] else "portrait"
        name = f"{TITLE}, {shape}, one page{'' if page['is_one_page'] else ' wide'}"
        if not styles.hasByName(name):
            style = self._document.createInstance("com.sun.star.style.PageStyle")
            styles.insertByName(name, style)
            own = styles[self._sheet.PageStyle]
            style.Width, style.Height = sorted(
                (own.Width, own.Height), reverse=page["is_landscape"]
            )
            style.IsLandscape = page["is_landscape"]
            style.ScaleToPagesX, style.ScaleToPagesY = 1, int(page["is_one_page"])
        self._sheet.PageStyle = name

    def _number_format(self, code: str) -> Any:
        formats, locale = self._document.NumberFormats, self._document.CharLocale
        return 0 if code == "General" else formats.addNewConverted(code, ENGLISH, locale)

    def _style(self, cells: Any, style: dict[str, Any]) -> None:
        properties = {
            "CharColor": style["colour"],
            "CharWeight": 150.0 if style["bold"] else 100.0,
            "HoriJustify": _enum("table.CellHoriJustify", style["align"].upper()),
            "IsTextWrapped": False,
        }
        if style["fill"] is not None:
            properties["CellBackColor"] = style["fill"]
        if style["rule_above"]:
            properties["TopBorder2"] = BorderLine2(LineWidth=18)
        cells.setPropertyValues(*zip(*sorted(properties.items())))  # noqa: B905
        cells.NumberFormat = self._number_format(style["number_format"])

    def _chart(self, chart: dict[str, Any]) -> None:
        taken = {name for sheet in self._document.Sheets for name in sheet.Charts.ElementNames}
        name = next(name for name in map("Least squares {}".format, count(1)) if name not in taken)
        cells = self._sheet[chart["area"]]
        frame = Rectangle(cells.Position.X, cells.Position.Y, cells.Size.Width, cells.Size.Height)
        self._sheet.Charts.addNewByName(name, frame, (cells[0, 0].RangeAddress,), False, False)
        drawn = self._sheet.Charts[name].EmbeddedObject
        drawn.lockControllers()
        kind = "XYDiagram" if chart["is_scatter"] else "LineDiagram"
        drawn.Diagram = drawn.createInstance(f"com.sun.star.chart.{kind}")
        system = drawn.FirstDiagram.CoordinateSystems[0]
        series = [
            self._series(drawn, one, cells[row, 1], chart["is_scatter"])
            for row, one in enumerate(chart["series"], start=1)
        ]
        system.ChartTypes[0].setDataSeries(series)
        drawn.FirstDiagram.Wall.FillStyle = _enum("drawing.FillStyle", "NONE")
        drawn.HasLegend, drawn.HasMainTitle = chart["has_legend"], True
        if chart["has_legend"]:
            drawn.Legend.Alignment = _enum("chart.ChartLegendPosition", "BOTTOM")
            drawn.Legend.FillStyle = _enum("drawing.FillStyle", "NONE")
            drawn.Legend.LineStyle = _enum("drawing.LineStyle", "NONE")
        drawn.Title.String, drawn.Title.CharHeight = chart["title"], 12.0
        for dimension, letter in enumerate("XY"):
            part = chart[letter.lower()]
            drawn.Diagram.setPropertyValue(f"Has{letter}AxisTitle", True)
            drawn.Diagram.setPropertyValue(f"Has{letter}AxisGrid", True)
            getattr(drawn.Diagram, f"{letter}AxisTitle").String = part["title"]
            getattr(drawn.Diagram, f"{letter}MainGrid").LineColor = chart["gridline"]
            axis = system.getAxisByDimension(dimension, 0)
            axis.ScaleData = self._scale(drawn, axis.ScaleData, part, chart["series"][0]["x"])
            axis.LabelPosition = _enum("chart.ChartAxisLabelPosition", "OUTSIDE_START")
            axis.LinkNumberFormatToSource = False
            axis.NumberFormat = self._number_format(part["number_format"])
        drawn.unlockControllers()

    def _scale(self, drawn: Any, scale: Any, axis: dict[str, Any], x: str) -> Any:
        scale.Minimum, scale.Maximum = axis["minimum"], axis["maximum"]
        if axis["scale"] == "log":
            scale.Scaling = _new("chart2.LogarithmicScaling")
        elif axis["scale"] == "linear":
            scale.IncrementData = IncrementData(Distance=axis["step"])
        else:
            scale.Categories, scale.AutoDateAxis = self._data(drawn, x, "categories"), False
            scale.AxisType = _DATE_AXIS if axis["scale"] == "dates" else _CATEGORY_AXIS
        if axis["scale"] == "dates":
            # Left to itself, Calc moves sparse points to the start of their month or year.
            increment = TimeIncrement(TimeResolution=_TIME_UNITS.index("days"))
            if axis["step"]:
                unit = _TIME_UNITS.index(axis["step_unit"])
                increment.MajorTimeInterval = TimeInterval(int(axis["step"]), unit)
            scale.TimeIncrement = increment
        return scale

    def _data(self, drawn: Any, address: str, role: str) -> Any:
        labelled, cells = _new("chart2.data.LabeledDataSequence"), self._sheet[address].AbsoluteName
        labelled.Values = drawn.DataProvider.createDataSequenceByRangeRepresentation(cells)
        labelled.Values.Role = role
        return labelled

    def _series(self, drawn: Any, series: dict[str, Any], name_cell: Any, is_scatter: bool) -> Any:
        """`name_cell` lies under the chart."""
        sequences = [
            self._data(drawn, series[k], f"values-{k}") for k in ("xy" if is_scatter else "y")
        ]
        # A name that is not in a cell turns into A1 when a sheet is deleted.
        _write(name_cell, "values", [series["name"]])
        sequences[-1].Label = drawn.DataProvider.createDataSequenceByRangeRepresentation(
            name_cell.AbsoluteName
        )
        result, size = _new("chart2.DataSeries"), 35 * series["marker_size"]
        result.setData(sequences)
        result.Color, result.LineWidth = series["colour"], 60
        result.ShowLegendEntry = series["is_in_legend"]
        result.LineStyle = _enum("drawing.LineStyle", "SOLID" if series["is_line"] else "NONE")
        style = _enum("chart2.SymbolStyle", "NONE" if series["is_line"] else "STANDARD")
        result.Symbol = Symbol(Style=style, StandardSymbol=_CIRCLE, Size=Size(size, size))
        return result
