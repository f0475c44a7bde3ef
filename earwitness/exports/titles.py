"""The title that an exported file gives its recording."""

from pathlib import PureWindowsPath

from blackboard import Blackboard
from earwitness.console import printable


def title_of(board: Blackboard) -> str:
    """The audio file's name without its extension, or nothing for an array."""
    # A board may have been made on another system, and this kind of path knows both separators.
    return printable(PureWindowsPath(board.meta.get("audio", {}).get("path") or "").stem)
