"""Every function through the xlwings DLL and COM server, from 10 rows to a million."""

from . import bridge


def main() -> None:
    bridge.main("every_function")
