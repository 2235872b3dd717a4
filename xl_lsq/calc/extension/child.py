"""The one Python process that does the work. It ends when its input closes, and so with Calc."""

import contextlib
import os
import pickle
import subprocess
import sys
import time
from typing import Any

PROTOCOL = 4  # the two Pythons may differ in version
_SECONDS_BETWEEN_FAILED_STARTS = 10


def send(message: Any, pipe: Any) -> None:
    pickler = pickle.Pickler(pipe, PROTOCOL)
    pickler.fast = True  # no message holds itself, and noting every row would take most of the time
    pickler.dump(message)
    pipe.flush()


class Refused(Exception):
    """With a message for the user."""


class Child:
    def __init__(self, python: str) -> None:
        self._python = python
        self._process: Any = None
        self._next_start = 0.0

    def ask(self, *request: Any) -> Any:
        # The process may have died since the last request, so one failure means a new one.
        for _ in range(2):
            self._process = self._process or self._started()
            try:
                send(request, self._process.stdin)
                refusal, answer = pickle.load(self._process.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                self.stop()
                continue
            if refusal:
                raise Refused(refusal)
            return answer
        raise Refused("Python stopped while it was working.")

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            with contextlib.suppress(OSError):
                self._process.communicate()
        self._process = None

    def _started(self) -> Any:
        # Each formula would otherwise wait for a start of its own to fail.
        if time.monotonic() >= self._next_start:
            with contextlib.suppress(OSError, EOFError):
                # -E and -P keep LibreOffice's Python and the current folder out of imports.
                self._process = subprocess.Popen(
                    [self._python, "-E", "-P", "-m", "xl_lsq.calc.worker"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env={k: v for k, v in os.environ.items() if k != "LD_LIBRARY_PATH"},
                    creationflags=subprocess.CREATE_NO_WINDOW if sys.platform == "win32" else 0,
                )
                pickle.load(self._process.stdout)
                return self._process
            self.stop()
            self._next_start = time.monotonic() + _SECONDS_BETWEEN_FAILED_STARTS
        raise Refused(f"{self._python} could not start xl_lsq. Run xl-lsq doctor --calc.")
