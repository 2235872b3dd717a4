"""The doctor's self-test, with the simulated Excel in the place of COM's."""

import contextlib
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
from pyopenvba.interpreter._objects import VBAObject
from pyopenvba.interpreter._values import VBAArray

from xl_lsq.core.errors import Refusal
from xl_lsq.excel import installer, self_test
from xl_lsq.excel.self_test import run_self_test

METHODS = ("Add", "AutoFilter", "Protect", "Range", "Select", "ChartObjects")


class Com:
    """As pywin32's late binding presents an object."""

    def __init__(self, excel, target):
        vars(self).update(excel=excel, target=target)

    def _wrapped(self, value):
        return Com(self.excel, value) if isinstance(value, VBAObject) else value

    def __getattr__(self, name):
        if name in METHODS:
            return lambda *values: self._wrapped(self.target.vba_get(name, list(values)))
        return self._wrapped(self.target.vba_get(name))

    def __call__(self, index):
        return self._wrapped(self.target.vba_get("Item", [index]))

    def __setattr__(self, name, value):
        if isinstance(value, tuple):
            items = [
                c if isinstance(c, str) else float(c) for a in zip(*value, strict=True) for c in a
            ]
            value = VBAArray([(1, len(value)), (1, len(value[0]))], items=items)
        self.target.vba_set(name, value)

    def Open(self, addin):
        """It is open already."""

    def SaveAs(self, path, _):
        self.target.vba_get("SaveAs", [path])

    def Run(self, macro, *values):
        return self.excel.app.run(macro.removeprefix("'xl_lsq.xlam'!"), *values)


def tried(excel, addin):
    start = lambda: contextlib.nullcontext((Com(excel, excel.app.application), 0))  # noqa: E731
    try:
        return run_self_test(addin, start, seconds=600)
    finally:
        assert excel.messages == [], "a message box would block a hidden Excel"


def test_it_passes_on_a_sound_addin(excel, addin, monkeypatch):
    # The interpreter is slow over the full length.
    monkeypatch.setattr(self_test, "_LONG", 700)
    assert tried(excel, addin) == "Formulas, the buttons and a template all work in Excel."


def test_it_names_what_failed(excel, addin):
    excel.windows.call_udf = lambda *_: {"result": 7.0}
    with pytest.raises(Refusal, match=r"calculating formulas, a slope came to 7\.0"):
        tried(excel, addin)


def test_a_start_that_is_denied_is_reported_with_no_message_box(excel, addin):
    excel.windows.activate = lambda *_: "Could not create Python process.\nAccess is denied."
    with pytest.raises(Refusal, match=r"Access is denied.*Microsoft Defender's rule"):
        tried(excel, addin)


def test_an_excel_that_never_answers_is_ended(addin):
    released = threading.Event()
    blocked = SimpleNamespace(Workbooks=SimpleNamespace(Open=lambda _: released.wait()))
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        with pytest.raises(Refusal, match="had not finished loading the add-in after 1 seconds"):
            run_self_test(addin, lambda: contextlib.nullcontext((blocked, process.pid)), 1)
        assert process.wait(timeout=60) != 0
    released.set()


def test_an_install_that_windows_diverts_is_refused(tmp_path, monkeypatch):
    """As for Microsoft Store Python, whose new files resolve to its package's own folder."""
    private = tmp_path / "Local/Packages/PythonSoftwareFoundation.Python.3.12/LocalCache/Roaming"
    private.mkdir(parents=True)
    (tmp_path / "Roaming").symlink_to(private)
    monkeypatch.setattr(installer, "installed_path", lambda: tmp_path / "Roaming" / "xl_lsq.xlam")
    with pytest.raises(Refusal, match="Microsoft Store"):
        installer.install()
    assert list(private.iterdir()) == []
