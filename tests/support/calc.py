"""Real Calc with the extension installed, for an ordinary user with a home of its own."""

import contextlib
import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from .shared import cell_or_object

# Root's tests act as nobody, who needs a Python with xl_lsq that it is allowed to run.
PYTHON = os.environ.get("XL_LSQ_CALC_PYTHON", sys.executable)
UNO_PYTHON = "/usr/bin/python3"


class User:
    def __init__(self, home):
        self.home, environment = (
            home,
            {"HOME": str(home), "PATH": f"{os.defpath}:{os.environ['PATH']}"},
        )
        environment |= {"LANG": "C.UTF-8", "DISPLAY": os.environ.get("DISPLAY", "")}
        self.options = {"cwd": home, "env": environment, "text": True}
        if os.geteuid() == 0:
            shutil.chown(home, "nobody")
            self.options |= {"user": "nobody", "group": "nogroup", "extra_groups": []}

    def run(self, *command):
        return subprocess.run(
            command, capture_output=True, timeout=180, check=False, **self.options
        )

    def xl_lsq(self, *arguments):
        """With the tests' own Python first on the PATH, as an activated environment's is."""
        return self.run("env", f"PATH={os.environ['PATH']}", PYTHON, "-m", "xl_lsq", *arguments)

    def has_tools(self):
        commands = [(UNO_PYTHON, "-c", "import uno"), (PYTHON, "-m", "xl_lsq", "--version")]
        with contextlib.suppress(OSError):
            return all(self.run(*c).returncode == 0 for c in [*commands, ("unopkg", "--version")])


@contextlib.contextmanager
def ordinary_user():
    with tempfile.TemporaryDirectory(prefix="Zoë & co ") as home:
        yield User(Path(home))


class Calc:
    """Each method of calc_driver.Driver is one of this object's."""

    def __init__(self, user, options=("--headless",)):
        self.user, pipe = user, secrets.token_hex(8)
        self._office = subprocess.Popen(
            ["soffice", "--norestore", "--nologo", *options, f"--accept=pipe,name={pipe};urp;"],
            start_new_session=True,
            **user.options,
        )
        source = Path(__file__).with_name("calc_driver.py").read_text("utf-8")
        self._driver = subprocess.Popen(
            [UNO_PYTHON, "-c", source, pipe],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            **user.options,
        )

    def __getattr__(self, name):
        return partial(self._ask, name)

    def _ask(self, *request):
        print(json.dumps(request), file=self._driver.stdin, flush=True)
        result, failure = json.loads(self._driver.stdout.readline(), object_hook=cell_or_object)
        assert not failure, failure
        return result

    def processes(self, pattern):
        command = ["pgrep", "-s", str(self._office.pid), "-f", pattern]
        return [*map(int, subprocess.run(command, capture_output=True, check=False).stdout.split())]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._driver.communicate()
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._office.pid, signal.SIGKILL)
        self._office.wait()
        # A killed office leaves its lock behind.
        for lock in self.user.home.glob(".config/libreoffice/*/.lock"):
            lock.unlink()
