import openpyxl
import pytest


@pytest.fixture
def made(run, tmp_path):
    def made(command, *options, **columns):
        """What the command prints, and its sheet."""
        rows = [columns, *zip(*columns.values(), strict=True)]
        (tmp_path / "in.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
        out = tmp_path / "out.xlsx"
        code, output, error = run(command, tmp_path / "in.csv", "-o", out, "--force", *options)
        assert (code, error) == (0, "")
        return output, openpyxl.load_workbook(out, data_only=True).active

    return made
