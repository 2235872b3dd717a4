"""Drives a running Calc. It runs on LibreOffice's own Python, and answers lines of JSON."""

import json
import sys
import time
import traceback

import uno
from com.sun.star.beans import NamedValue, PropertyValue
from com.sun.star.connection import NoConnectException


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(600):
        try:
            return resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
        except NoConnectException:
            time.sleep(0.1)
    sys.exit("Calc did not start")


def properties(**values):
    return [PropertyValue(Name=name, Value=value) for name, value in values.items()]


class Driver:
    def __init__(self, context):
        self.new = context.ServiceManager.createInstance
        self.desktop, self.document = self.new("com.sun.star.frame.Desktop"), None

    @property
    def sheet(self):
        return self.document.CurrentController.ActiveSheet

    def open(self, url="private:factory/scalc"):
        if self.document:
            self.document.close(True)
        self.document = self.desktop.loadComponentFromURL(url, "_blank", 0, ())

    def save(self, url, kind):
        self.document.storeToURL(url, properties(FilterName=kind))

    def put(self, address, rows):
        """Text that starts with = is a formula."""
        corner = self.sheet[address].RangeAddress
        top, left = corner.StartRow, corner.StartColumn
        cells = self.sheet[top : top + len(rows), left : left + len(rows[0])]
        cells.DataArray = [["" if cell is None else cell for cell in row] for row in rows]
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                if cell is None or (isinstance(cell, str) and cell.startswith("=")):
                    cells[i, j].Formula = cell or ""

    def array(self, address, formula):
        self.sheet[address].ArrayFormula = formula
        return self.values(address)

    def values(self, address=None):
        """Of the used area by default. An error is {"error": its text}."""
        cells = self.sheet[address] if address else self.sheet.createCursor()
        if not address:
            cells.gotoEndOfUsedArea(True)
            cells = self.sheet[: cells.RangeAddress.EndRow + 1, : cells.RangeAddress.EndColumn + 1]
        return [
            [{"error": cells[i, j].String} if c is None else c for j, c in enumerate(row)]
            for i, row in enumerate(cells.DataArray)
        ]

    def select(self, *addresses):
        ranges = self.document.createInstance("com.sun.star.sheet.SheetCellRanges")
        ranges.addRangeAddresses([self.sheet[a].RangeAddress for a in addresses], False)
        self.document.CurrentController.select(
            ranges if addresses[1:] else self.sheet[addresses[0]]
        )

    def press(self, command, *addresses):
        self.select(*addresses)
        return self.new("org.xllsq.Menu").execute((NamedValue(command, self.document),))

    def dispatch(self, url):
        frame = self.document.CurrentController.Frame
        self.new("com.sun.star.frame.DispatchHelper").executeDispatch(frame, url, "", 0, ())

    def filter(self, address, below):
        """Show the rows whose first cell is below a number."""
        field = uno.createUnoStruct("com.sun.star.sheet.TableFilterField")
        field.Operator = uno.Enum("com.sun.star.sheet.FilterOperator", "LESS")
        field.IsNumeric, field.NumericValue = True, below
        descriptor = self.sheet[address].createFilterDescriptor(True)
        descriptor.ContainsHeader = True
        descriptor.setFilterFields([field])
        self.sheet[address].filter(descriptor)

    def charts(self):
        """For each chart and series: the x and y that it plots."""
        return [
            [
                [labelled.Values.Data for labelled in series.DataSequences]
                for series in chart.EmbeddedObject.FirstDiagram.CoordinateSystems[0]
                .ChartTypes[0]
                .DataSeries
            ]
            for chart in self.sheet.Charts
        ]

    def wizard(self):
        """The help of each LSQ_ function, then its arguments."""
        entries = (
            {p.Name: p.Value for p in e}
            for e in self.new("com.sun.star.sheet.FunctionDescriptions")
        )
        return {
            e["Name"]: [e["Description"], *([a.Name, a.Description] for a in e["Arguments"])]
            for e in entries
            if e["Name"].startswith("LSQ_")
        }

    def seconds(self):
        """For a recalculation of every formula."""
        start = time.perf_counter()
        self.document.calculateAll()
        return time.perf_counter() - start

    def run(self, code):
        """Statements, which may set `result`."""
        scope = {"document": self.document, "sheet": self.document and self.sheet, "uno": uno}
        exec(code, scope := scope | {"new": self.new, "desktop": self.desktop})
        return scope.get("result")


driver = Driver(connect(sys.argv[1]))
for line in sys.stdin:
    name, *arguments = json.loads(line)
    try:
        answer = [getattr(driver, name)(*arguments), None]
    except Exception:
        answer = [None, traceback.format_exc()]
    print(json.dumps(answer), flush=True)
