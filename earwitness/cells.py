"""Keeps a user's text from being run as a formula in a spreadsheet."""

import re

# A spreadsheet runs a cell that begins like this, unless an apostrophe comes first. Where cells
# part at semicolons, one may begin inside a label too.
_CELL, _FORMULA = "(^|;)", '(?=[ "]*[-=+@])'


def guarded(text: str) -> str:
    """Text that is safe in a cell."""
    return re.sub(_CELL + _FORMULA, r"\1'", text)


def unguarded(text: str) -> str:
    """Text as it was before it was `guarded`."""
    return re.sub(f"{_CELL}'{_FORMULA}", r"\1", text)
