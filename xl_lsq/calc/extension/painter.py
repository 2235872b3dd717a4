"""Painting the report that calc/painting.py sends."""

from itertools import count
from typing import Any

import uno
from com.sun.star.awt import Rectangle, Size
from com.sun.star.chart2 import Symbol
from com.sun.star.table import BorderLine2

from .selection import ENGLISH

_CHARACTER = 200  # lengths are in hundredths of a millimetre
_CIRCLE, _CONTENTS = 8, 1 | 2 | 4 | 16


def _enum(kind: str, name: str) -> Any:
    return uno.Enum(f"com.sun.star.{kind}", name)


def _new(service: str) -> Any:
    return uno.getComponentContext().ServiceManager.createInstance(f"com.sun.star.{service}")


def _write(cells: Any, kind: str, content: Any) -> None:
    """`content` is rows. A column that fills down has only its first."""
    first = content[0][0]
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
        cells.DataArray = content
    elif len(content) > 1:
        cells.FormulaArray = content


class Painter:
    def __init__(self, document: Any, sheet: Any) -> None:
        self._document, self._sheet = document, sheet

    def paint(self, report: dict[str, Any]) -> None:
        for number, characters in report["widths"].items():
            column, width = self._sheet.Columns[number - 1], round(characters * _CHARACTER)
            # A column that holds something elsewhere is never narrowed.
            if width > column.Width or not column.queryContentCells(_CONTENTS).Count:
                column.Width = width
        for address, style, kind, content in report["cells"]:
            self._style(self._sheet[address], style)
            if kind:
                _write(self._sheet[address], kind, content)
        for chart in report["charts"]:
            self._chart(chart)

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
        drawn.Diagram = drawn.createInstance("com.sun.star.chart.XYDiagram")
        scatter = drawn.FirstDiagram.CoordinateSystems[0].ChartTypes[0]
        scatter.setDataSeries([self._series(drawn, series) for series in chart["series"]])
        drawn.FirstDiagram.Wall.FillStyle = _enum("drawing.FillStyle", "NONE")
        drawn.HasLegend, drawn.HasMainTitle = False, True
        drawn.Title.String, drawn.Title.CharHeight = chart["title"], 12.0
        for letter, (title, number_format) in zip("XY", chart["axes"]):  # noqa: B905
            drawn.Diagram.setPropertyValue(f"Has{letter}AxisTitle", True)
            drawn.Diagram.setPropertyValue(f"Has{letter}AxisGrid", True)
            getattr(drawn.Diagram, f"{letter}AxisTitle").String = title
            getattr(drawn.Diagram, f"{letter}MainGrid").LineColor = chart["gridline"]
            axis = getattr(drawn.Diagram, f"{letter}Axis")
            axis.LabelPosition = _enum("chart.ChartAxisLabelPosition", "OUTSIDE_START")
            axis.LinkNumberFormatToSource = False
            axis.NumberFormat = self._number_format(number_format)
        drawn.unlockControllers()

    def _series(self, drawn: Any, series: dict[str, Any]) -> Any:
        sequences = []
        for role in ("x", "y"):
            address = self._sheet[series[role]].AbsoluteName
            labelled = _new("chart2.data.LabeledDataSequence")
            labelled.Values = drawn.DataProvider.createDataSequenceByRangeRepresentation(address)
            labelled.Values.Role = f"values-{role}"
            sequences.append(labelled)
        result, size = _new("chart2.DataSeries"), 35 * series["marker_size"]
        result.setData(sequences)
        result.Color, result.LineWidth = series["colour"], 60
        result.LineStyle = _enum("drawing.LineStyle", "NONE" if size else "SOLID")
        style = _enum("chart2.SymbolStyle", "STANDARD" if size else "NONE")
        result.Symbol = Symbol(Style=style, StandardSymbol=_CIRCLE, Size=Size(size, size))
        return result
