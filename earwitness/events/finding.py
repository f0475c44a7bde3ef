"""Finding a model's events in recordings."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from numpy.typing import ArrayLike

from blackboard import Blackboard, KnowledgeSource
from earwitness.analysis import analyse_aside, open_audio, warn_of_damage, working_on
from earwitness.audio.stream import Audio
from earwitness.collection.job import Outcome
from earwitness.collection.runner import Paths, run_files
from earwitness.console import counted
from earwitness.errors import ModelError, blaming, require_known
from earwitness.events.wide import wide_tiles
from earwitness.folder import Listening
from earwitness.outputs import choose_formats
from earwitness.progress import Report
from earwitness.result import Transcription
from earwitness.settings import choose_jobs, split_names
from knowledge_sources.events.knowledge import event_sources
from knowledge_sources.events.model import LARGEST_MODEL, ModelFile
from knowledge_sources.vocabulary import Event

_FORMATS = {"csv": "events", "events": "events", "audacity": "audacity", "html": "html"}
_opened = lru_cache(1)(ModelFile)


def find_events(
    audio: str | os.PathLike[str] | ArrayLike,
    model: str | os.PathLike[str],
    *,
    rate: float | None = None,
    jobs: int | None = None,
    progress: bool | Report = False,
) -> Transcription:
    """Find the sounds that `model` learned, in a file or in an array of samples at `rate` hertz.

    The result has `events`, and `why` explains each, or why one is missing.
    """
    job, jobs = FindingEvents(model=_read(model)), choose_jobs(jobs)
    recording = open_audio(audio, rate)
    result = job.listen(recording, jobs, progress)
    warn_of_damage(recording, result)
    return result


def find_events_in_files(
    paths: Paths,
    folder: str | os.PathLike[str] = ".",
    *,
    model: str | os.PathLike[str],
    formats: str | Iterable[str] = "csv",
    jobs: int | None = None,
    cluster: str | None = None,
    force: bool = False,
    progress: bool | Report = False,
) -> Iterator[Outcome]:
    """Write each file's board and `formats` (csv, audacity, html), as `transcribe_files` does."""
    for name in (names := split_names(formats)):
        require_known(name, _FORMATS, "a format for events")
    keys = list(dict.fromkeys(_FORMATS[name] for name in names))
    job = FindingEvents(model=_read(model), formats=keys, force=force)
    return run_files(job, paths, folder, jobs=jobs, cluster=cluster, progress=progress)


def _read(model: str | os.PathLike[str]) -> bytes:
    with blaming(model, ModelError), Path(model).open("rb") as file:
        data = file.read(LARGEST_MODEL)
    try:
        _opened(data)
    except ValueError as error:
        raise ModelError(f"{model}: {error}") from error
    return data


@dataclass(frozen=True, kw_only=True)
class FindingEvents(Listening):
    """`model` is the file's contents, so that a worker on another machine needs no copy of it."""

    name = "events"
    model: bytes

    def sources(self) -> Sequence[KnowledgeSource]:
        return event_sources(_opened(self.model))

    def check(self) -> None:
        choose_formats(self.formats)

    def listen(self, audio: Audio, threads: int, progress: bool | Report) -> Transcription:
        board = Blackboard()
        with working_on(audio.name, False):
            for tile in wide_tiles(audio):
                board.post(tile)
        return analyse_aside(self.name, audio, self.sources(), threads, progress, board)

    def found(self, result: Transcription) -> str:
        return counted(len(result.board.query(Event)), "event")
