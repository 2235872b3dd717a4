"""The Windows Python that .ci/windows-python builds, at the folder that XL_LSQ_WINE names."""

import json
import os
import queue
import subprocess
import threading
from pathlib import Path

from .shared import require


class Wine:
    def __init__(self):
        self.root = Path(require(os.environ.get("XL_LSQ_WINE"), "Windows Python under Wine"))
        self.venv = (self.root / "venv").resolve()
        self.python = self.venv / "Scripts" / "python.exe"
        self.drive = self.root / "prefix" / "drive_c"

    def run(self, program, *arguments, timeout=600, **options):
        command = [self.root / "wine", program, *arguments]
        return subprocess.run(
            command, input="", capture_output=True, encoding="utf-8", timeout=timeout, **options
        )

    def xl_lsq(self, *arguments):
        return self.run(self.venv / "Scripts" / "xl-lsq.exe", *arguments)

    def installed_addins(self):
        return list(self.drive.glob("users/*/AppData/Roaming/Microsoft/Excel/XLSTART/*"))


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class RemoteWindows:
    """`com_client.Windows` in a process of its own, which stands for one Excel."""

    def __init__(self, wine):
        command = [wine.root / "wine", wine.python, Path(__file__).with_name("com_client.py")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.process = subprocess.Popen(command, encoding="utf-8", errors="replace", **pipes)
        self.lines = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        with self.process.stdout as lines:
            for line in lines:
                self.lines.put(line)

    def __getattr__(self, method):
        def call(*values):
            print(json.dumps([method, *values]), file=self.process.stdin, flush=True)
            while not (line := self.lines.get(timeout=90)).startswith("answer "):
                print(line, end="")
            return json.loads(line.removeprefix("answer "))

        return call

    def close(self):
        self.process.stdin.close()
        self.process.wait(timeout=60)
