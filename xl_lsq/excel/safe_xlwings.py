"""xlwings, imported without its two costly habits. Import it from here only.

It loads pandas and matplotlib whenever they are installed, which takes seconds while Excel
waits. And at exit, on Windows, it force-kills every Excel that has no workbook window.
"""

import atexit
import sys

_held_back = [name for name in ("pandas", "matplotlib", "PIL") if name not in sys.modules]
sys.modules.update(dict.fromkeys(_held_back))  # type: ignore[arg-type]
try:
    import xlwings as xw
finally:
    for _name in _held_back:
        del sys.modules[_name]

if _windows := sys.modules.get("xlwings._xlwindows"):
    atexit.unregister(_windows.cleanup)

__all__ = ["xw"]
