"""One recording's files in a folder: which of them are ours to replace, and writing them."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from blackboard import BoardFileError, KnowledgeSource
from blackboard.atomic import replacing
from blackboard.locking import locked
from blackboard.names import fitting
from earwitness.aside import COMMANDS, keep_analyses, looked_for
from earwitness.audio.file import AudioFile
from earwitness.corrections.making import hold
from earwitness.corrections.pending import save_board, saved_corrections, saved_meta
from earwitness.corrections.record import Correction
from earwitness.errors import CallError, InTheWayError, OutputError, blaming, require_known
from earwitness.formats import BOARD_SUFFIX, FORMATS, export_options
from earwitness.provenance import digest, file_hash
from earwitness.result import Transcription
from earwitness.settings import reachable
from earwitness.steering import HINTS, WISHES

_UNSAFE = dict.fromkeys([*range(32), *b'<>:"/\\|?*'], "_")  # On some file system.


class Outputs:
    """The files called `name` in `folder`, as they were when this was made or last looked.

    Their board is beside them, unless `board` says where. It records the hash of each file written
    from it. `intact` lists the formats whose files still have that hash.
    `meta` is empty if there is no board that can be read.
    """

    def __init__(self, folder: Path, name: str, board: Path | None = None) -> None:
        self.folder, self.name = folder, name
        self.board = board or folder / fitting(name, BOARD_SUFFIX)
        self._asked: dict[str, list[str]] = {}
        self.look()

    def ask(self, formats: Iterable[str], options: Collection[str]) -> None:
        """Want these formats with these export options. Other files keep those that they had."""
        self._asked = {key: [it for it in FORMATS[key].options if it in options] for key in formats}

    def path(self, key: str) -> Path:
        """Where a format's file goes."""
        return self.folder / fitting(self.name, FORMATS[key].suffix)

    def look(self) -> None:
        """See the files as they are now."""
        with blaming(self.board, OutputError):
            self.meta = saved_meta(self.board)
            record = self._record(self.meta) if self.meta else {}
            self._recorded = record.get("files", {})
            present = (key for key in FORMATS if key in self._recorded and self.path(key).is_file())
            self._hashes = {key: file_hash(self.path(key)) for key in present}
        # A command that was stopped just after saving the board left the files from before.
        earlier = record.get("earlier", {})
        self._left = [
            k for k, now in self._hashes.items() if self._recorded[k] != now == earlier.get(k)
        ]
        self.intact = [
            key
            for key, now in self._hashes.items()
            if now == self._recorded[key] or key in self._left
        ]
        self._options, self._current = record.get("options", {}), False
        with suppress(BoardFileError):
            corrections = saved_corrections(self.board, self.meta) if self.intact else []
            self._current = record.get("state") == _state(self.meta, corrections)

    @property
    def outdated(self) -> list[str]:
        """The intact formats whose board or options have changed since they were written."""
        return self._changed() if self._current else list(self.intact)

    def options(self, key: str) -> list[str]:
        """The export options that a format's file is to have."""
        options = list(self._asked.get(key, self._options.get(key, ())))
        twin = {"midi": "csv", "csv": "midi"}.get(key)  # These two always hold the same notes.
        if twin in self._asked and key not in self._asked:
            snapped = [it for it in self._asked[twin] if it == "quantize"]
            return [*snapped, *(it for it in options if it != "quantize")]
        return options

    def _changed(self) -> list[str]:
        return [
            key
            for key in self.intact
            if key in self._left or self.options(key) != self._options.get(key, [])
        ]

    def is_of(self, audio: AudioFile) -> bool:
        """Whether there is a board, and it was made from this audio."""
        return "audio" in self.meta and self.meta["audio"].get("hash") == audio.identity()["hash"]

    def check(self, audio: AudioFile | None, formats: Iterable[str], *, force: bool) -> None:
        """Refuse to go on if writing `formats` would destroy something.

        `audio` is the board's own if it is not given.
        """
        ours = audio is None or self.is_of(audio)
        causes = {}
        if not ours:
            causes[self.board] = "is the board of other audio" if self.meta else "already exists"
        for key in (key for key in formats if not (ours and key in self.intact)):
            edited = ours and key in self._recorded
            causes[self.path(key)] = "has been edited" if edited else "already exists"
        source = audio.path if audio else self.meta.get("audio", {}).get("path")
        refuse_to_replace(causes, source, force=force)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out of the board, and look at what they have done until now."""
        make_folder(self.folder)
        with locked(self.board):
            self.look()
            yield

    def write(self, result: Transcription, formats: Iterable[str]) -> list[Path]:
        """Write `formats` and the board. Nothing is replaced until all of them are on the disk.

        The result first takes on the corrections, the other analyses and the records of the board
        that it replaces, if that is of the same audio, even those that another process made during
        the analysis.
        """
        meta = result.board.meta
        with blaming(self.folder, OutputError), self.locked(), ExitStack() as pending:
            before = self.meta
            if before.get("audio", {}).get("hash") != meta.get("audio", {}).get("hash"):
                before = {"audio": meta.get("audio", {})}
            hold(result, saved_corrections(self.board, before))
            keep_analyses(result.board, self.board, before)
            for name in before.keys() & {"exports", "files", "options", "stems"}:
                meta[name] = before[name] | meta.get(name, {})
            written = self.render(result, formats, pending)
            save_board(result.board, self.board)
        return [*written, self.board]

    def render(
        self, result: Transcription, formats: Iterable[str], pending: ExitStack
    ) -> list[Path]:
        """Write `formats` and the outdated files. They take their places as `pending` closes."""
        meta = result.board.meta
        record, state = self._record(meta), _state(meta, result.corrections)
        stale = self.intact if record.get("state") != state else self._changed()
        # Refreshing a file about something that nobody has looked for would empty it.
        refreshed = (key for key in stale if looked_for(result.board, FORMATS[key].holds))
        keys = list(dict.fromkeys([*formats, *refreshed]))
        record["earlier"] = {key: self._hashes[key] for key in keys if key in self.intact}
        for key in keys:
            with blaming(self.path(key), OutputError):
                scratch = pending.enter_context(replacing(self.path(key)))
                FORMATS[key].write(result, scratch, self.options(key))
                record["options"] = record.get("options", {}) | {key: self.options(key)}
                record.setdefault("files", {})[key] = file_hash(scratch)
        record["state"] = state
        return list(map(self.path, keys))

    def _record(self, meta: dict[str, Any]) -> dict[str, Any]:
        """The part of a board's `meta` that is about this folder."""
        if (folder := os.path.realpath(self.folder)) == os.path.realpath(self.board.parent):
            return meta
        record: dict[str, Any] = meta.setdefault("exports", {}).setdefault(folder, {})
        return record


def make_folder(folder: Path) -> None:
    """Make a folder for results, if it is missing."""
    with blaming(f"{folder}: cannot write there", OutputError):
        folder.mkdir(parents=True, exist_ok=True)


def stem_path(prefix: Path, name: str) -> Path:
    """`PREFIX.NAME.wav`. A user can name a part."""
    return prefix.parent / fitting(prefix.name, f".{name.translate(_UNSAFE)}.wav")


def files_of(folder: Path, name: str) -> set[Path]:
    """Every file that the board called `name` has written beside itself, edited or not."""
    meta = saved_meta(folder / (name + BOARD_SUFFIX))
    suffixes = (FORMATS[key].suffix for key in meta.get("files", ()) if key in FORMATS)
    stems = (stem for each in meta.get("stems", {}).values() for stem in each["files"])
    return {
        *(folder / fitting(name, suffix) for suffix in suffixes),
        *(stem_path(folder / name, stem) for stem in stems),
    }


def refuse_to_replace(causes: Mapping[Path, str], audio: Path | str | None, *, force: bool) -> None:
    """Stop at the first of these paths that exists, and give its cause, unless `force` allows."""
    for path in filter(os.path.lexists, causes):
        if path.is_dir():
            raise InTheWayError(f"{path} is a folder")
        with suppress(OSError):
            if audio and path.samefile(audio):
                raise InTheWayError(f"{path} is the audio itself: choose another folder")
        if not force:
            raise InTheWayError(f"{path} {causes[path]}: move it, or replace it with --force")


def choose_formats(formats: Sequence[str]) -> list[str]:
    """The formats, if there are some and all are known."""
    if not formats:
        raise CallError(f"give a format: choose from {', '.join(FORMATS)}")
    for key in formats:
        require_known(key, FORMATS, "a format")
    return list(formats)


def choose_exports(
    formats: Sequence[str], *, quantize: bool, pitch_bends: bool, sonify: bool
) -> tuple[list[str], list[str]]:
    """The formats, with the one that `sonify` adds, and the names of the options that are on."""
    formats = choose_formats(list(dict.fromkeys([*formats, *["sonify"] * bool(sonify)])))
    options = export_options(quantize, pitch_bends)
    for name in options:
        taking = [key for key, each in FORMATS.items() if name in each.options]
        snapped = name == "quantize" and "musicxml" in formats  # As a score always is.
        if set(taking).isdisjoint(formats) and not snapped:
            raise CallError(f"{name.replace('_', '-')} is for the formats {', '.join(taking)}")
    return formats, options


def require_sought(formats: Iterable[str], sources: Sequence[KnowledgeSource]) -> None:
    """Refuse a format that these sources cannot fill: its file would say that nothing was heard."""
    possible = {kind.__name__ for kind in reachable(sources)}
    for key in formats:
        if (kind := FORMATS[key].holds) and possible.isdisjoint(kind.split(" or ")):
            if kind in COMMANDS:
                raise CallError(
                    f"the format {key} needs knowledge sources that do not run here: "
                    f"`{COMMANDS[kind]}` has them, and `export` writes what they found"
                )
            raise CallError(
                f"the format {key} needs a knowledge source that was left out: "
                f"nothing looks for a {kind.lower()}"
            )


def _state(meta: Mapping[str, Any], corrections: Iterable[Correction]) -> str:
    """A hash of all that decides a board's results."""
    method = [meta.get(name) for name in ("settings", "versions", "relearned")]
    # The first release knew of no other analyses, and its records must still match.
    others = [meta["analyses"]] if "analyses" in meta else []
    others += filter(None, (meta.get(HINTS), meta.get(WISHES)))
    return digest(method, [each.to_dict() for each in corrections], *others)
