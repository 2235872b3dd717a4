"""A formula through the real xlwings DLL and COM server, under Wine."""

import os

from tests.support.shared import PROJECT
from tests.support.wine import Wine, windows_path


def main(part: str = "main") -> None:
    if "XL_LSQ_WINE" not in os.environ:
        print("Left out: set XL_LSQ_WINE to the folder that .ci/windows-python built.")
        return
    wine = Wine()
    # Appended, so that xl_lsq itself comes from the installed wheel.
    program = (
        f"import sys; sys.path.append({windows_path(PROJECT)!r}); "
        f"from benchmarks import bridge_client; bridge_client.{part}()"
    )
    result = wine.run(wine.python, "-B", "-P", "-X", "utf8", "-c", program, timeout=3600)
    print(result.stdout + result.stderr * bool(result.returncode))
