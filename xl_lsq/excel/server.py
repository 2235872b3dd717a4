"""The Python process that Excel starts."""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path


def serve(class_id: str) -> None:
    # The DLL passes on the environment in ANSI, which spoils a non-Latin user's TEMP.
    os.environ["TEMP"] = os.environ["TMP"] = tempfile.gettempdir()
    # Nothing has activated a conda environment, whose numpy looks for its libraries on PATH.
    libraries = Path(sys.prefix, "Library", "bin")
    if libraries.is_dir():
        os.environ["PATH"] = f"{libraries}{os.pathsep}{os.environ.get('PATH', '')}"
    # Starting is mostly waiting for files, so two halves that share nothing load side by side.
    with ThreadPoolExecutor(max_workers=1) as helper:
        helper.submit(import_module, "xl_lsq.functions")
        for needed_by_xlwings in ("asyncio", "win32com.client", "win32com.server.util"):
            import_module(needed_by_xlwings)
    # Importing before serving makes a broken install fail the start, with its cause.
    import_module("xl_lsq.excel.udfs").xw.serve(class_id)
