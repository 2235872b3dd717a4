"""The exceptions that xl_lsq raises on purpose, and help with wording them."""

from collections.abc import Sequence

VALUE = "#VALUE!"
NA = "#N/A"
DIV0 = "#DIV/0!"
NUM = "#NUM!"


class Refusal(Exception):
    """Something that the user can put right. Its text is a sentence that says what."""


class LsqError(Refusal, ValueError):
    """A refusal of data, with the error that a cell shows for it."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def printable(text: str) -> str:
    """A user's text with nothing in it that a terminal would obey."""
    return "".join(char if char.isprintable() else " " for char in text)


def quoted(text: str) -> str:
    """A user's text, short and on one line, for use in a message."""
    shown = printable(text[:41])
    return f'"{shown[:39]}…"' if len(shown) > 40 else f'"{shown}"'


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def listed(items: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
