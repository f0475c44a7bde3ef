"""Corrections that are safe on the disk, beside a board that has not been saved with them yet.

Saving a board takes time in proportion to its length. This small file does not.
"""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from blackboard import Blackboard, BoardFileError
from blackboard.atomic import replacing
from blackboard.locking import locked
from blackboard.names import fitting
from blackboard.storage import read_meta
from earwitness.corrections.record import Correction
from earwitness.errors import OutputError, blaming


def pending_path(board: str | os.PathLike[str]) -> Path:
    """Where a board's pending corrections are."""
    real = Path(os.path.realpath(board))
    return real.parent / fitting(real.name, ".corrections")


def write_pending(board: Path, meta: Mapping[str, Any], corrections: Iterable[Correction]) -> None:
    """Record all the corrections of the board with this `meta`, atomically."""
    data = {"audio": _audio(meta), "corrections": [each.to_dict() for each in corrections]}
    with blaming(board, OutputError), replacing(pending_path(board)) as scratch:
        scratch.write_text(json.dumps(data), encoding="utf-8")


def save_board(board: Blackboard, path: Path) -> None:
    """Save a board. What was pending for the file that it replaces is then done with."""
    with blaming(path, OutputError), locked(path):
        board.save(os.path.realpath(path) if path.is_symlink() else path)
        pending_path(path).unlink(missing_ok=True)


def read_pending(board: str | os.PathLike[str]) -> tuple[str | None, list[Correction]] | None:
    """The hash of the audio and all its corrections, if any are pending."""
    path = pending_path(board)
    try:
        data = json.loads(path.read_bytes())
        return data["audio"], list(map(Correction.from_dict, data["corrections"]))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise BoardFileError(f"{path}: its corrections cannot be read ({error})") from error


def latest_corrections(
    meta: Mapping[str, Any], pending: tuple[str | None, list[Correction]] | None
) -> list[Correction]:
    """The `pending` corrections if they are for this board's audio, or else its own."""
    if pending is not None and pending[0] == _audio(meta):
        return pending[1]
    return list(map(Correction.from_dict, meta.get("corrections", [])))


def saved_meta(board: Path) -> dict[str, Any]:
    """A saved board's `meta`, which is empty if there is no board that can be read."""
    try:
        return read_meta(board)
    except BoardFileError:
        return {}


def saved_corrections(board: Path, meta: Mapping[str, Any]) -> list[Correction]:
    """All the corrections of the saved board that has this `meta`, without loading it."""
    return latest_corrections(meta, read_pending(board))


def _audio(meta: Mapping[str, Any]) -> Any:
    return meta.get("audio", {}).get("hash")
