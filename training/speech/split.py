"""Which readers are learned from, and which are kept back for checking."""

from pathlib import Path


def readings(folder: Path) -> tuple[list[Path], list[Path]]:
    """The FLAC files to learn from, and those held out: the first and the last by name."""
    first, *others, last = sorted(folder.glob("*.flac"))
    return others, [first, last]
