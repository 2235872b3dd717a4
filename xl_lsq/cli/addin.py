"""The commands that build, install and check the add-in."""

from argparse import Namespace
from pathlib import PureWindowsPath

from ..core.errors import Refusal
from ..excel import installer
from ..excel.builder import build_addin
from ..excel.environment import Environment
from ..output import check_output, write_whole


def build(options: Namespace) -> None:
    check_output(options.output, ".xlam", force=options.force)
    if options.python and not PureWindowsPath(options.python).is_absolute():
        raise Refusal(r"--python needs a full Windows path, such as C:\Python\python.exe.")
    environment = Environment.of(options.python) if options.python else Environment.at_hand()
    write_whole(options.output, build_addin(environment))
    print(f"Wrote {options.output}")
    if not environment.python_folder:
        print("It knows of no Windows Python: name one with --python, or run xl-lsq install there.")


def install(_: Namespace) -> None:
    print(f"Installed {installer.install()}")
    print("Start Excel, or restart it, to see the Least Squares tab.")


def uninstall(_: Namespace) -> None:
    removed = installer.uninstall()
    print(f"Removed {removed}" if removed else "The add-in was not installed.")


def doctor(_: Namespace) -> None:
    from ..excel.doctor import check_links

    broken = []
    for link in check_links():
        print(
            f"{'ok' if link.is_sound else 'BROKEN':<7} {link.name:<10} {link.finding}", flush=True
        )
        broken += [link] * (not link.is_sound)
    if broken:
        raise Refusal(broken[0].finding)
