"""Building the .oxt extension from the functions' declarations."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import asdict
from importlib import resources
from typing import Any
from xml.sax.saxutils import escape

from .. import __version__
from ..functions import FUNCTIONS
from ..functions.declaration import Function
from ..package import zipped
from ..reports.buttons import CHOICES
from .extension import names

# LibreOffice puts an extension's pythonpath folder on sys.path.
_PACKAGE = "pythonpath/xl_lsq_extension"
_COMPONENT = "from xl_lsq_extension.components import implementations as g_ImplementationHelper\n"
_MEDIA_TYPES = {
    "functions.idl": "uno-typelibrary;type=RDB",
    "component.py": "uno-component;type=Python",
    "CalcAddIns.xcu": "configuration-data",
    "Addons.xcu": "configuration-data",
}


def build_extension(python: str) -> bytes:
    description = (
        '<description xmlns="http://openoffice.org/extensions/description/2006">'
        f'<identifier value="{names.IDENTIFIER}"/><version value="{extension_version(python)}"/>'
        f'<display-name><name lang="en">xl_lsq: {names.TITLE}</name></display-name></description>'
    )
    return zipped({"description.xml": description.encode(), **_parts(python)})


def extension_version(python: str) -> str:
    """It ends in a checksum of the contents, by which the doctor tells a stale extension."""
    return f"{__version__}.{zlib.crc32(b''.join(_parts(python).values()))}"


def _parts(python: str) -> dict[str, bytes]:
    declared = [
        {"name": f.name, "help": f.help, "arguments": [*map(asdict, f.arguments)]}
        for f in FUNCTIONS.values()
    ]
    entries = "".join(
        f'<m:file-entry m:media-type="application/vnd.sun.star.{kind}" m:full-path="{path}"/>'
        for path, kind in _MEDIA_TYPES.items()
    )
    texts = {
        "META-INF/manifest.xml": '<m:manifest xmlns:m="http://openoffice.org/2001/manifest">'
        f"{entries}</m:manifest>",
        "functions.idl": _interface(),
        "component.py": _COMPONENT,
        "CalcAddIns.xcu": _functions(),
        "Addons.xcu": _menu(),
        f"{_PACKAGE}/{names.SETTINGS_FILE}": json.dumps({"python": python, "functions": declared}),
    }
    for file in sorted(resources.files(f"{__package__}.extension").iterdir(), key=str):
        if file.name.endswith(".py"):
            texts[f"{_PACKAGE}/{file.name}"] = file.read_text("utf-8")
    return {name: text.encode() for name, text in texts.items()}


def _interface() -> str:
    """Calc fills in the first parameter with the document. Only `any` can be left out."""

    def method(function: Function) -> str:
        parameters = "".join(f", [in] any p{i}" for i in range(len(function.arguments)))
        return (
            f"  sequence< sequence< any > > {names.method_name(function.name)}"
            f"([in] com::sun::star::beans::XPropertySet document{parameters});\n"
        )

    company, project, interface = names.INTERFACE.split(".")
    return (
        f"module {company} {{ module {project} {{\n"
        f"interface {interface} : com::sun::star::uno::XInterface {{\n"
        f"{''.join(map(method, FUNCTIONS.values()))}}}; }}; }};\n"
    )


def _node(name: str, *inside: str, is_new: bool = True, **properties: str) -> str:
    values = (
        f'<prop oor:name="{key}"><value{_language(key)}>{escape(text)}</value></prop>'
        for key, text in properties.items()
    )
    operation = ' oor:op="replace"' if is_new else ""
    return f'<node oor:name="{name}"{operation}>{"".join([*values, *inside])}</node>'


def _language(key: str) -> str:
    is_localised = key in ("DisplayName", "Description", "CompatibilityName", "Title")
    return ' xml:lang="en-US"' if is_localised else ""


def _configuration(name: str, content: str) -> str:
    return (
        '<oor:component-data xmlns:oor="http://openoffice.org/2001/registry" '
        f'oor:name="{name}" oor:package="org.openoffice.Office">{content}</oor:component-data>'
    )


def _functions() -> str:
    """Calc reads these names at its start, and so knows them in the files that it loads."""

    def node(function: Function) -> str:
        arguments = (
            _node(f"p{i}", DisplayName=argument.name, Description=argument.help)
            for i, argument in enumerate(function.arguments)
        )
        return _node(
            names.method_name(function.name),
            _node("Parameters", *arguments, is_new=False),
            DisplayName=function.name,
            Description=function.help,
            Category="Statistical",
            CompatibilityName=function.name,
        )

    functions = _node("AddInFunctions", *map(node, FUNCTIONS.values()), is_new=False)
    return _configuration(
        "CalcAddIns", _node("AddInInfo", _node(names.FUNCTIONS, functions), is_new=False)
    )


def _menu() -> str:
    def entry(name: str, title: str, target: str | dict[str, str]) -> str:
        common = {"Title": title, "Context": "com.sun.star.sheet.SpreadsheetDocument"}
        if isinstance(target, str):
            return _node(name, is_new=True, URL=f"service:{names.MENU}?{target}", **common)
        return _node(name, _node("Submenu", *entries(target), is_new=False), is_new=True, **common)

    def entries(items: Any) -> Iterator[str]:
        return (entry(f"m{i:02}", *item) for i, item in enumerate(items.items()))

    def submenu(button: str, choice: str) -> dict[str, str]:
        return {word: f"{button}:{choice}={word}" for word in CHOICES[choice]}

    items: Any = {
        "~Worked Table": "WorkedTable",
        "Worked Table in ~Form": submenu("WorkedTable", "Form"),
        "~Regression Report": "Report",
        "Regression Report of ~Model": submenu("Report", "Model"),
        "Regression Report with ~Errors": submenu("Report", "Errors"),
        "Fore~cast": "Forecast",
        "Forecast to ~Horizon": submenu("Forecast", "Horizon"),
        "Forecast with ~Season": submenu("Forecast", "Season"),
        "Forecast ~by Method": submenu("Forecast", "Method"),
    }
    bar = _node("OfficeMenuBar", entry(names.IDENTIFIER, "~" + names.TITLE, items), is_new=False)
    return _configuration("Addons", _node("AddonUI", bar, is_new=False))
