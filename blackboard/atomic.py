"""Writing a file so that a crash leaves either the old one or the new one, whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Give a scratch path to write, which takes the place of `path` if all goes well."""
    scratch = Path(path).with_name(f".{os.getpid()}-{os.urandom(8).hex()}.part")
    try:
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def discard_scratch(folder: Path, process: int) -> None:
    """Remove what a process that was killed had half written in a folder."""
    with suppress(OSError):
        for scratch in folder.glob(f".{process}-{'[0-9a-f]' * 16}.part"):
            scratch.unlink()
