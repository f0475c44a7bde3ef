"""Lines for the terminal, in which a file's name is only ever text."""

import os
import sys

from earwitness.errors import OutputError


def printable(text: str) -> str:
    """Text on one line, with control characters and undecodable bytes spelt out."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def counted(count: int, noun: str) -> str:
    """Such as "1 firing" and "2 firings"."""
    return f"{count} {noun}{'s' * (count != 1)}"


def say(text: str) -> None:
    """Print a result."""
    try:
        print("\n".join(map(printable, text.split("\n"))), flush=True)
    except OSError as error:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise OutputError(f"standard output: {error.strerror}") from error


def complain(message: object) -> None:
    """Print a warning or an error, as one line."""
    print(f"earwitness: {printable(str(message))}", file=sys.stderr)
