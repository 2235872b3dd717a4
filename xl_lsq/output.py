"""Writing a file whole or not at all."""

import os
import secrets
from pathlib import Path

from .core.errors import Refusal


def check_output(path: Path, suffix: str, *, force: bool, source: Path | None = None) -> None:
    """Refuse before the work starts."""
    if path.suffix.lower() != suffix:
        raise Refusal(f"The output file's name must end in {suffix}.")
    if path.exists() and source and source.exists() and path.samefile(source):
        raise Refusal(f"{path} is the input file, which is never changed.")
    if path.exists() and not force:
        raise Refusal(f"{path} already exists. Add --force to replace it.")


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)
