"""The commands that build, install and check the add-in."""

import sys
from argparse import Namespace
from importlib import import_module
from pathlib import Path, PureWindowsPath
from types import ModuleType

from ..core.errors import Refusal
from ..output import check_output, write_whole


def _host(options: Namespace, module: str) -> ModuleType:
    return import_module(f"xl_lsq.{'calc' if options.calc else 'excel'}.{module}")


def build(options: Namespace) -> None:
    if (suffix := options.output.suffix.lower()) not in (".xlam", ".oxt"):
        raise Refusal("The output file's name must end in .xlam for Excel, or .oxt for Calc.")
    check_output(options.output, suffix, force=options.force)
    (_build_for_excel if suffix == ".xlam" else _build_for_calc)(options.output, options.python)


def _build_for_excel(output: Path, python: str | None) -> None:
    from ..excel.builder import build_addin
    from ..excel.environment import Environment

    if python and not PureWindowsPath(python).is_absolute():
        raise Refusal(r"--python needs a full Windows path, such as C:\Python\python.exe.")
    environment = Environment.of(python) if python else Environment.at_hand()
    write_whole(output, build_addin(environment))
    print(f"Wrote {output}")
    if not environment.python_folder:
        print("It knows of no Windows Python: name one with --python, or run xl-lsq install there.")


def _build_for_calc(output: Path, python: str | None) -> None:
    from ..calc.builder import build_extension

    if python and not (python.startswith("/") or PureWindowsPath(python).is_absolute()):
        raise Refusal("--python needs a full path.")
    write_whole(output, build_extension(python or sys.executable))
    print(f"Wrote {output}")


def install(options: Namespace) -> None:
    print(f"Installed {_host(options, 'installer').install()}")
    program, place = ("LibreOffice", "menu") if options.calc else ("Excel", "tab")
    print(f"Start {program}, or restart it, to see the Least Squares {place}.")


def uninstall(options: Namespace) -> None:
    removed = _host(options, "installer").uninstall()
    print(f"Removed {removed}" if removed else "The add-in was not installed.")


def doctor(options: Namespace) -> None:
    broken = []
    for link in _host(options, "doctor").check_links():
        print(
            f"{'ok' if link.is_sound else 'BROKEN':<7} {link.name:<10} {link.finding}", flush=True
        )
        broken += [link] * (not link.is_sound)
    if broken:
        raise Refusal(broken[0].finding)
