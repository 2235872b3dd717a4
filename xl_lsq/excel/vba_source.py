"""The add-in's VBA: the modules that are written by hand, and those made from the declarations."""

import re
from importlib import resources

from .. import __version__
from ..functions import FUNCTIONS
from ..functions.declaration import Function
from . import launch
from .environment import Environment

_LINE_CHARACTERS = 80
_RESERVED_WORDS = ("input", "output")


def modules(environment: Environment) -> dict[str, str]:
    """Each module's source by name. All is ASCII, which every code page reads alike."""
    sources = {
        file.name.partition(".")[0]: file.read_text("ascii").replace(
            "{xlwings_version}", environment.xlwings_version
        )
        for file in resources.files(__package__).joinpath("vba").iterdir()
    }
    sources["LsqSettings"] = _settings(environment)
    sources["LsqFunctions"] = _module(
        "The worksheet functions.", *map(_wrapper, FUNCTIONS.values())
    )
    sources["LsqHelp"] = _help()
    return {name: "\r\n".join(sources[name].splitlines()) + "\r\n" for name in sorted(sources)}


def string_expression(text: str) -> str:
    """A VBA expression for any text, over several lines if it is long."""
    pieces = [
        '"' + plain.replace('"', '""') + '"' if plain else f"ChrW({unit})"
        for plain, other in re.findall(f"([ -~]{{1,{_LINE_CHARACTERS}}})|(.)", text, re.DOTALL)
        for unit in memoryview(other.encode("utf-16-le") or b"\0\0").cast("H")
    ]
    lines = [""]
    for piece in pieces or ['""']:
        if len(lines[-1]) > 4 * _LINE_CHARACTERS:
            lines.append("")
        lines[-1] += (" & " if lines[-1] else "") + piece
    return " & _\n        ".join(lines)


def _module(purpose: str, *parts: str, is_private: bool = False) -> str:
    options = "Option Explicit" + "\nOption Private Module" * is_private
    return "\n\n".join([f"' {purpose} Made by xl-lsq build.\n{options}", *parts])


def _settings(environment: Environment) -> str:
    constants = {
        "ADDIN_TITLE": launch.TITLE,
        "ADDIN_VERSION": __version__,
        "IN_1904": launch.IN_1904,
        "PACKED_RANGE": launch.PACKED_RANGE,
        "SERVER_COMMAND": launch.SERVER_COMMAND,
        "SETTINGS_APP": launch.SETTINGS_APP,
        "SETTINGS_SECTION": launch.SETTINGS_SECTION,
        "SETTINGS_FAILURE": launch.SETTINGS_FAILURE,
    }
    lines = [f"Public Const {k} As String = {string_expression(v)}" for k, v in constants.items()]
    folders = {"PythonFolder": environment.python_folder, "DllFolder": environment.dll_folder}
    functions = (
        f"Public Function {k}() As String\n    {k} = {string_expression(v)}\nEnd Function"
        for k, v in folders.items()
    )
    purpose = "Fixed when the add-in is built, so that no workbook can choose what runs."
    return _module(purpose, "\n".join(lines), *functions, is_private=True)


def _wrapper(function: Function) -> str:
    name = function.name
    names = [a.name + "_" * (a.name in _RESERVED_WORDS) for a in function.arguments]
    optional = ["Optional " * (index >= function.required) for index in range(len(names))]
    parameters = (f"{o}ByVal {n} As Variant" for o, n in zip(optional, names, strict=True))
    return "\n".join(
        [
            f"Public Function {name}({', '.join(parameters)}) As Variant",
            *(f"    If IsMissing({n}) Then {n} = Empty" for n in names),
            f'    {name} = CallFunction("{name}", Array({", ".join(names)}))',
            "End Function",
        ]
    )


def _help() -> str:
    def describe(function: Function) -> str:
        texts = ", _\n        ".join(string_expression(a.help) for a in function.arguments)
        return (
            f'    Application.MacroOptions Macro:="{function.name}", _\n'
            f"        Description:={string_expression(function.help)}, _\n"
            f"        Category:=ADDIN_TITLE, ArgumentDescriptions:=Array( _\n        {texts})"
        )

    body = "\n".join(
        ["Public Sub DescribeFunctions()", *map(describe, FUNCTIONS.values()), "End Sub"]
    )
    return _module("The function wizard's help.", body, is_private=True)
