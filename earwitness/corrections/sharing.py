"""Correcting a saved board that other processes may be correcting too."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from blackboard import BoardFileError
from blackboard.locking import locked
from earwitness.corrections.making import hold
from earwitness.corrections.pending import (
    latest_corrections,
    pending_path,
    read_pending,
    save_board,
    write_pending,
)
from earwitness.corrections.reasoning import amend
from earwitness.result import Transcription, load


class SharedBoard:
    """A saved board, held in memory as `result`. Leaving its `with` block calls `save`.

    A correction made under `editing` is safe on the disk in a time that does not depend on the
    board's length. `result` becomes another object when another process saves the board.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._turn = threading.RLock()
        self._open()
        # What is imported on first use should not delay the first correction.
        amend(self.result.board, self.result.sources, self.result.corrections)
        import_module("numpy.ma")

    def refresh(self) -> bool:
        """Take in what other processes have done, and say whether there was anything."""
        with self._turn:
            pending = read_pending(self.path)
            if self._version != self._version_on_disk():
                self._open()
                return True
            before = self.result.corrections
            hold(self.result, latest_corrections(self.result.board.meta, pending))
            return self.result.corrections != before

    @contextmanager
    def editing(self) -> Iterator[Transcription]:
        """Lock the board, bring `result` up to date, and keep what the block does to it.

        If the block raises, nothing of it is kept.
        """
        with self._turn, locked(self.path):
            self.refresh()
            result = self.result
            before, method = result.corrections, _method(result)
            try:
                yield result
                if result.corrections != before:
                    write_pending(self.path, result.board.meta, result.corrections)
                if _method(result) != method:
                    self._save()
            except BaseException:
                if (result.corrections, _method(result)) != (before, method):
                    self._open()
                raise

    def save(self) -> None:
        """Write every pending correction into the board's own file."""
        if pending_path(self.path).exists():
            with self._turn, locked(self.path):
                self.refresh()
                self._save()

    def __enter__(self) -> "SharedBoard":
        return self

    def __exit__(self, *raised: object) -> None:
        self.save()

    def _open(self) -> None:
        self._version = self._version_on_disk()
        self.result = load(self.path)

    def _save(self) -> None:
        save_board(self.result.board, self.path)
        self._version = self._version_on_disk()

    def _version_on_disk(self) -> tuple[int, int, int]:
        try:
            found = self.path.stat()
        except OSError as error:
            raise BoardFileError(f"{self.path}: {error.strerror}") from error
        return found.st_ino, found.st_mtime_ns, found.st_size


def _method(result: Transcription) -> object:
    """What the file of pending corrections cannot record a change of."""
    return result.board.meta.get("relearned", 0), result.options


@contextmanager
def editing(path: str | os.PathLike[str]) -> Iterator[Transcription]:
    """Open a saved board, keep other writers out, and save it in place if the block succeeds."""
    shared = SharedBoard(path)
    with shared.editing() as result:
        yield result
    shared.save()
