"""One method's stems in a folder: which of them are ours to replace, and writing them.

`meta["stems"]` has, for each method, the `state` that its `files` came from, and their hashes.
"""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from blackboard.atomic import replacing
from earwitness.collection.job import Item
from earwitness.errors import OutputError, blaming
from earwitness.outputs import make_folder, refuse_to_replace, stem_path
from earwitness.provenance import file_hash
from earwitness.separation.result import Separation
from earwitness.separation.wav import write_stems


class Stems:
    """`recorded` is the board's record of them, and they are `current` if all are as it says.

    `intact` has the hash of each that nobody has edited.
    """

    def __init__(self, item: Item, method: str, *, force: bool) -> None:
        self._item, self._force = item, force
        self.recorded = item.meta.get("stems", {}).get(method, {"state": "", "files": {}})
        with blaming(item.folder, OutputError):
            hashes = {stem: self._hash(stem) for stem in self.recorded["files"]}
        self.current = hashes == self.recorded["files"]
        # A command that was stopped just after saving the board left the stems from before.
        earlier = self.recorded.get("earlier", {})
        self.intact = {
            stem: now
            for stem, now in hashes.items()
            if now and now in (self.recorded["files"][stem], earlier.get(stem))
        }

    def path(self, stem: str) -> Path:
        """Where a stem goes."""
        return stem_path(self._item.folder / self._item.name, stem)

    def check(self, stems: Iterable[str]) -> None:
        """Refuse to go on if writing these stems would destroy something."""
        causes = {
            self.path(stem): "has been edited"
            if stem in self.recorded["files"]
            else "already exists"
            for stem in stems
            if stem not in self.intact
        }
        refuse_to_replace(causes, self._item.path, force=self._force)

    def render(self, found: Separation, pending: ExitStack) -> dict[str, Any]:
        """Write the stems, which take their places when `pending` closes, and give their record."""
        self.check(found.names)
        make_folder(self._item.folder)
        pending.enter_context(blaming(self._item.folder, OutputError))
        # An earlier run's other stems would no longer add up with these.
        stale = [self.path(stem) for stem in self.intact if stem not in found.names]
        pending.push(lambda failure, *_: None if failure else _remove(stale))
        scratch = {stem: pending.enter_context(replacing(self.path(stem))) for stem in found.names}
        write_stems(list(scratch.values()), found.blocks(), found.rate, found.analysis.seconds)
        return {
            "files": {stem: file_hash(path) for stem, path in scratch.items()},
            "stamps": {stem: _stamp(path) for stem, path in scratch.items()},
            "earlier": self.intact,
        }

    def _hash(self, stem: str) -> str | None:
        """Stems are large, so one that has its size and time of writing is not read again."""
        if not (path := self.path(stem)).is_file():
            return None
        untouched = _stamp(path) == self.recorded.get("stamps", {}).get(stem)
        return str(self.recorded["files"][stem]) if untouched else file_hash(path)


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
