"""The two UNO components: the LSQ_ functions, and the menu's commands."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import uno
import unohelper
from com.sun.star.lang import XServiceInfo, XServiceName
from com.sun.star.sheet import LocalizedName, XAddIn, XCompatibilityNames
from com.sun.star.task import XJob, XJobExecutor
from org.xllsq import XLsq

from . import commands, names
from .child import Child, Refused
from .selection import ENGLISH

_SETTINGS = json.loads(Path(__file__).with_name(names.SETTINGS_FILE).read_text("utf-8"))
_DECLARED = {names.method_name(function["name"]): function for function in _SETTINGS["functions"]}
_MANY_ROWS = 2**20 - 1
_child = Child(_SETTINGS["python"])


class Functions(unohelper.Base, XLsq, XAddIn, XServiceName, XServiceInfo, XCompatibilityNames):
    def __init__(self, _: Any) -> None:
        self._locale = ENGLISH

    def getServiceName(self) -> str:
        return names.FUNCTIONS

    getImplementationName = getServiceName

    def getSupportedServiceNames(self) -> tuple[str, ...]:
        return "com.sun.star.sheet.AddIn", names.FUNCTIONS

    def supportsService(self, name: str) -> bool:
        return name in self.getSupportedServiceNames()

    def setLocale(self, locale: Any) -> None:
        self._locale = locale

    def getLocale(self) -> Any:
        return self._locale

    def getProgrammaticFuntionName(self, display_name: str) -> str:  # sic
        return names.method_name(display_name)

    def getDisplayFunctionName(self, method: str) -> Any:
        return _DECLARED[method]["name"]

    def getFunctionDescription(self, method: str) -> Any:
        return _DECLARED[method]["help"]

    # Argument 0 is the document, which users do not see.
    def getDisplayArgumentName(self, method: str, index: int) -> Any:
        return _DECLARED[method]["arguments"][index - 1]["name"]

    def getArgumentDescription(self, method: str, index: int) -> Any:
        return _DECLARED[method]["arguments"][index - 1]["help"]

    def getProgrammaticCategoryName(self, _: str) -> str:
        return "Statistical"

    getDisplayCategoryName = getProgrammaticCategoryName

    def getCompatibilityNames(self, method: str) -> tuple[Any]:
        return (LocalizedName(ENGLISH, _DECLARED[method]["name"]),)


def _trimmed(arguments: tuple[Any, ...]) -> list[Any]:
    """Whole columns, all cut to the last row that any of them uses."""
    whole = {i: a for i, a in enumerate(arguments) if isinstance(a, tuple) and len(a) > _MANY_ROWS}
    ends = (
        next((n for n in range(len(rows), 0, -1) if rows[n - 1] != blank), 1)
        for rows, blank in ((rows, ("",) * len(rows[0])) for rows in whole.values())
    )
    end = max(ends, default=0)
    return [a[:end] if i in whole else a for i, a in enumerate(arguments)]


def _method(function: str) -> Callable[..., Any]:
    def call(_: Functions, document: Any, *values: Any) -> Any:
        try:
            return _child.ask("call", document.NullDate.Year, function, _trimmed(values))
        except Refused:
            return ((names.error_value(names.ERROR_NUMBERS["#VALUE!"]),),)

    return call


for _name, _function in _DECLARED.items():
    setattr(Functions, _name, _method(_function["name"]))


class Menu(unohelper.Base, XJobExecutor, XJob):
    def __init__(self, context: Any) -> None:
        self._desktop = context.getValueByName("/singletons/com.sun.star.frame.theDesktop")

    def trigger(self, command: str) -> None:
        """A menu item's command, such as WorkedTable, or Report:Model=exp:Errors=hac."""
        document = self._desktop.CurrentComponent
        refusal = _run(document, command)
        if refusal:
            window = document.CurrentController.Frame.ContainerWindow
            kind = uno.Enum("com.sun.star.awt.MessageBoxType", "WARNINGBOX")
            window.Toolkit.createMessageBox(window, kind, 1, names.TITLE, refusal).execute()

    def execute(self, arguments: Any) -> str:
        """For a macro: a command's name with a document as its value. Gives any refusal."""
        return _run(arguments[0].Value, arguments[0].Name)


def _run(document: Any, command: str) -> str:
    button, *choices = command.split(":")
    try:
        commands.run(document, _child, button, dict(choice.split("=", 1) for choice in choices))
    except Refused as refusal:
        return str(refusal)
    return ""


implementations = unohelper.ImplementationHelper()
implementations.addImplementation(
    Functions, names.FUNCTIONS, ("com.sun.star.sheet.AddIn", names.FUNCTIONS)
)
implementations.addImplementation(Menu, names.MENU, (names.MENU,))
