"""A lock on a file that other processes respect, and that a crash releases."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from blackboard.errors import BoardFileError
from blackboard.names import fitting

if sys.platform == "win32":
    import msvcrt

    def _seize(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
else:
    import fcntl

    def _seize(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


_held: set[tuple[int, Path]] = set()


@contextmanager
def locked(path: str | os.PathLike[str], *, patience: float = 600.0) -> Iterator[None]:
    """Keep out whoever else locks `path`, after waiting up to `patience` seconds for them.

    The lock is on a hidden file beside it, because saving puts a new file in the old one's place.
    A thread that holds it may take it again.
    """
    real = Path(os.path.realpath(path))
    if (holding := (threading.get_ident(), real)) in _held:
        yield
        return
    marker = real.with_name(fitting(f".{real.name}", ".lock"))
    deadline = time.monotonic() + patience
    try:
        while (descriptor := _attempt(marker)) is None:
            if time.monotonic() > deadline:
                raise BoardFileError(f"{path}: another process is still changing it")
            time.sleep(0.005)
    except OSError as error:
        raise BoardFileError(f"{path}: cannot change it: {error.strerror}") from error
    try:
        _held.add(holding)
        yield
    finally:
        _held.discard(holding)
        with suppress(OSError):  # Windows keeps a file that is open.
            marker.unlink()
        os.close(descriptor)


def _attempt(marker: Path) -> int | None:
    descriptor = os.open(marker, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        with suppress(BlockingIOError, PermissionError, FileNotFoundError):
            _seize(descriptor)
            # The last holder may have removed this file, and a lock on it then keeps nobody out.
            if os.path.samestat(os.fstat(descriptor), marker.stat()):
                return descriptor
    except BaseException:
        os.close(descriptor)
        raise
    os.close(descriptor)
    return None
