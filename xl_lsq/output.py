"""Writing a file whole or not at all."""

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from .core.errors import Refusal


def check_output(path: Path, suffix: str, *, force: bool, source: Path | None = None) -> None:
    """Refuse before the work starts."""
    if path.suffix.lower() != suffix:
        raise Refusal(f"The output file's name must end in {suffix}.")
    with _writing(path):
        exists = path.exists()
    with contextlib.suppress(OSError):  # whatever is wrong with the source is said on reading it
        if exists and source and path.samefile(source):
            raise Refusal(f"{path} is the input file, which is never changed.")
    if exists and not force:
        raise Refusal(f"{path} already exists. Add --force to replace it.")


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}.") from None


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{secrets.token_hex(4)}.tmp")
    try:
        with _writing(path):
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
