"""The doctor's self-test, with the simulated Excel in the place of an xlwings sheet."""

import pytest

from xl_lsq.core.errors import Refusal
from xl_lsq.excel.self_test import check_in


class Cells:
    def __init__(self, excel, address):
        vars(self).update(excel=excel, address=address)

    @property
    def value(self):
        return self.excel.values(self.address)

    def __setattr__(self, name, content):
        if name == "value":
            self.excel.put(self.address, content)
        else:
            self.excel.range(self.address).vba_set(name, content)

    def select(self):
        self.excel.range(self.address).vba_get("Select")


class Sheet:
    def __init__(self, excel):
        self.range, self.charts = lambda address: Cells(excel, address), excel.charts


def test_it_passes_on_a_sound_addin(excel):
    check_in(Sheet(excel), lambda button: excel.app.run("LsqPress", button))
    assert len(excel.charts) == 1


def test_it_names_what_failed(excel):
    with pytest.raises(Refusal, match="the worked table gave None"):
        check_in(Sheet(excel), lambda button: None)
