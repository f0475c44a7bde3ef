"""What the runner needs to know of a command: its work on one file, and how that went."""

import os
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from blackboard import BlackboardError, BoardFileError
from earwitness.audio.file import SUFFIXES, AudioFile
from earwitness.errors import EarwitnessError, OutputError, blaming
from earwitness.outputs import Outputs
from earwitness.progress import Report
from earwitness.result import Transcription, load


class Input(NamedTuple):
    """A file, with the folder and the NAME of its results."""

    path: Path
    folder: Path
    name: str


@dataclass(frozen=True)
class Outcome:
    """What became of one file. With no `error` and nothing `written`, it was up to date.

    `found` says what is in the files, such as `12 notes`. Those that were `refreshed` are among the
    `written`, and were not asked for.
    """

    audio: Path
    board: Path | None = None
    written: tuple[Path, ...] = ()
    notes: int = 0
    damage: str = ""
    error: str = ""
    found: str = ""
    refreshed: tuple[Path, ...] = ()

    def warnings(self) -> Iterator[str]:
        """What a person should know before trusting the results."""
        if self.damage:
            yield self.damage

    def lines(self) -> Iterator[str]:
        """What was written, for a person."""
        asked = ", ".join(str(path) for path in self.written if path not in self.refreshed)
        also = f"; refreshed {', '.join(map(str, self.refreshed))}" if self.refreshed else ""
        yield f"{self.audio}: {self.found} in {asked}{also}"


class Item:
    """One recording, and its files as they are now."""

    def __init__(self, given: Input) -> None:
        self.path, self.folder, self.name = given
        self.outputs = Outputs(self.folder, self.name)
        self.audio = AudioFile(self.path, self.outputs.meta.get("audio"))

    @property
    def meta(self) -> Mapping[str, Any]:
        """The saved board's, if it is of this audio."""
        return self.outputs.meta if self.outputs.is_of(self.audio) else {}

    def saved(self, *, force: bool) -> Transcription | None:
        """The saved board of this audio, if there is one. `force` gives up a damaged one."""
        try:
            result = load(self.outputs.board) if self.meta else None
        except BoardFileError as error:
            if not force:
                raise OutputError(f"{error}: move it, or replace it with --force") from error
            return None
        if result is not None:
            result.board.meta["audio"] |= self.audio.identity()  # The file may have moved.
        return result

    def up_to_date(self) -> Outcome:
        """The outcome when there is nothing to do."""
        return Outcome(self.path, self.outputs.board, damage=self.meta["audio"]["damage"])


@dataclass(frozen=True, kw_only=True)
class Job(ABC):
    """A command's work on any one file. It is sent to other processes, so it holds plain data.

    `suffixes` choose the files in a folder. `force` analyses again, and replaces what is there.
    """

    suffixes: ClassVar[frozenset[str]] = SUFFIXES
    force: bool = False

    @abstractmethod
    def check(self) -> None:
        """Raise `CallError` or `ModelError` if no file could be done."""

    @abstractmethod
    def survey(self, item: Item) -> Outcome | None:
        """Give the outcome if there is nothing to do. Raise `InTheWayError` if a file is."""

    @abstractmethod
    def run(self, item: Item, threads: int, progress: bool | Report) -> Outcome:
        """Do what is left to do."""


def attempt(job: Job, given: Input, threads: int, progress: bool | Report = False) -> Outcome:
    """Do a job on one file, and give a failure as its outcome."""
    try:
        item = Item(given)
        return job.survey(item) or job.run(item, threads, progress)
    except (EarwitnessError, BoardFileError) as error:
        return Outcome(given.path, error=str(error))
    except (BlackboardError, MemoryError) as error:
        cause = str(error) or "there is not enough memory"
        return Outcome(given.path, error=f"{given.path}: {cause}")


def require_writable(folder: Path) -> None:
    """Refuse a folder in which no file could be made. One that is missing is not made yet."""
    nearest = next((each for each in (folder, *folder.parents) if os.path.lexists(each)), folder)
    with blaming(f"{folder}: cannot write there", OutputError):
        tempfile.TemporaryFile(dir=nearest).close()
