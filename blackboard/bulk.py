"""Large arrays, which move to a temporary file when they go cold."""

import tempfile
import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable
from functools import lru_cache, partial
from typing import IO, Any

import numpy as np

from blackboard.arrays import Array, frozen
from blackboard.errors import NotOnBoardError
from blackboard.identity import array_key

_REMADE = 3  # How many are kept, besides the limit.


class Bulk:
    """A large, read-only array in a hypothesis, such as a tile's spectrogram.

    It takes ownership of the array. It is spilled to disk when cold, and left out of saved boards.
    Given a function that can `remake` the same values, it is dropped instead of spilled.
    """

    def __init__(self, array: Array, *, remake: Callable[[], Array] | None = None) -> None:
        if array.dtype.hasobject:
            raise TypeError("a Bulk holds numbers, not objects")
        self._hot: Array | None = frozen(np.asarray(array, order="C"))
        self._fetch = remake
        self.shape = array.shape
        self.key = array_key(self._hot)

    @classmethod
    def absent(cls, key: int, shape: tuple[int, ...]) -> "Bulk":
        """What remains of an array on a board that was saved and opened again."""
        bulk = cls(np.empty(0))
        bulk._hot, bulk.key, bulk.shape = None, key, shape
        return bulk

    @property
    def present(self) -> bool:
        """Whether the values can be read. On a board that was saved, they cannot."""
        return self._hot is not None or self._fetch is not None

    @property
    def array(self) -> Array:
        """The values."""
        if (hot := self._hot) is not None:
            return hot
        if self._fetch is None:
            raise NotOnBoardError("a saved board does not keep bulk arrays: analyse again")
        return frozen(self._fetch())

    def __repr__(self) -> str:
        return f"Bulk{self.shape}"


class Spill:
    """Keeps a board's newest bulk arrays in memory, up to a limit, and the rest on disk."""

    def __init__(self, limit: int) -> None:
        self._room = limit
        self._hot: OrderedDict[Bulk, int] = OrderedDict()
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()
        # Those who read a dropped array tend to come one after another.
        self._remade = lru_cache(_REMADE)(lambda remake: remake())

    def adopt(self, bulk: Bulk) -> None:
        """Count `bulk` against the limit, spilling the oldest arrays to make room."""
        if bulk._hot is None or bulk in self._hot:
            return
        self._hot[bulk] = bulk._hot.nbytes
        self._room -= bulk._hot.nbytes
        while self._room < 0:
            oldest, size = self._hot.popitem(last=False)
            if oldest._fetch is not None:
                oldest._fetch = partial(self._remade, partial(oldest._fetch))  # Always hashable.
            elif (hot := oldest._hot) is not None:
                oldest._fetch = partial(self._read, self._write(hot), hot.shape, hot.dtype)
            oldest._hot = None
            self._room += size

    def _read(self, offset: int, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
        into = np.empty(shape, dtype)
        with self._lock:
            assert self._file is not None
            self._file.seek(offset)
            self._file.readinto(into)  # type: ignore[attr-defined]
        return into

    def _write(self, array: Array) -> int:
        with self._lock:
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as the board
                weakref.finalize(self, self._file.close)
            offset = self._file.seek(0, 2)
            self._file.write(array.data)
        return offset
