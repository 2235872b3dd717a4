"""Progress on standard error, shown on a terminal only, and wiped when the work is done."""

import contextlib
import sys
from collections.abc import Iterable, Sequence

from ..core.errors import printable


def stage(text: str) -> contextlib.AbstractContextManager[object]:
    if not sys.stderr.isatty():
        return contextlib.nullcontext()
    from tqdm import tqdm

    return tqdm(desc=printable(text), bar_format="{desc}…", leave=False)


def writing(stretches: Sequence[range]) -> Iterable[range]:
    from tqdm import tqdm

    return tqdm(stretches, bar_format="{l_bar}{bar}| {remaining} left", leave=False, disable=None)
