"""Finding the structure of recordings and of MIDI files."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from numpy.typing import ArrayLike

from blackboard import KnowledgeSource
from earwitness.analysis import (
    analyse,
    fire_all,
    open_audio,
    record_aside,
    warn_of_damage,
    working_on,
)
from earwitness.aside import named_for
from earwitness.audio.file import SUFFIXES, AudioFile
from earwitness.audio.stream import Audio
from earwitness.collection.job import Item, Job, Outcome
from earwitness.collection.runner import Paths, run_files
from earwitness.config import Config
from earwitness.extending import sources_with
from earwitness.folder import Listening, Transcribing
from earwitness.formats import MIDI_SUFFIXES
from earwitness.midi_reading import is_midi
from earwitness.outputs import require_sought
from earwitness.plugins import Plugins, plugin_paths
from earwitness.progress import Report
from earwitness.provenance import record_origin
from earwitness.result import Transcription
from earwitness.settings import choose_jobs, split_names
from earwitness.structure.midi_file import score_board
from knowledge_sources.structure.knowledge import STRUCTURE, WRITTEN_STRUCTURE

MOST_HOURS = 2
_FORMATS = ("structure", "sections", "patterns")
_ADDED = tuple(source.name for source in STRUCTURE)


def find_structure(
    audio: str | os.PathLike[str] | ArrayLike,
    *,
    rate: float | None = None,
    profile: str = "default",
    without: str | Iterable[str] = (),
    config: Config | None = None,
    plugins: Plugins = (),
    jobs: int | None = None,
    progress: bool | Report = False,
) -> Transcription:
    """Find what repeats in each part of a recording, an array of samples or a MIDI file.

    The keywords are those of `transcribe`. The result has `structure`, and for audio notes too.
    """
    choice = {"profile": profile, "without": without, "config": config, "plugins": plugins}
    sources = sources_with(_ADDED, choice)
    require_sought(_FORMATS, sources)
    jobs, recording = choose_jobs(jobs), open_audio(audio, rate)
    if isinstance(recording, AudioFile) and is_midi(recording.path):
        return _ReadingScores().listen(recording, jobs, progress)
    recording.most_hours = MOST_HOURS
    result = analyse(recording, sources, jobs, progress)
    warn_of_damage(recording, result)
    return result


def find_structure_in_files(
    paths: Paths,
    folder: str | os.PathLike[str] = ".",
    *,
    profile: str | None = None,
    without: str | Iterable[str] = (),
    config: Config | None = None,
    plugins: Plugins = (),
    jobs: int | None = None,
    cluster: str | None = None,
    force: bool = False,
    progress: bool | Report = False,
) -> Iterator[Outcome]:
    """Write each file's board, structure, sections and picture, as `transcribe_files` does.

    With no `profile`, `without`, `config` or `plugins`, a recording keeps those of its board.
    """
    choice = {"without": split_names(without), "config": config, "plugins": plugin_paths(plugins)}
    hearing = _Hearing(
        formats=_FORMATS,
        choice=choice | {"profile": profile or "default"},
        added=_ADDED,
        follows=not (profile or any(choice.values())),
        force=force,
    )
    job = _Either(recordings=hearing, scores=_ReadingScores(formats=_FORMATS, force=force))
    return run_files(job, paths, folder, jobs=jobs, cluster=cluster, progress=progress)


@dataclass(frozen=True, kw_only=True)
class _Hearing(Transcribing):
    def analyse(self, item: Item, threads: int, progress: bool | Report) -> Transcription:
        item.audio.most_hours = MOST_HOURS
        return super().analyse(item, threads, progress)

    def found(self, result: Transcription) -> str:
        return result.structure.summary


@dataclass(frozen=True, kw_only=True)
class _ReadingScores(Listening):
    name = "structure"

    def sources(self) -> Sequence[KnowledgeSource]:
        return WRITTEN_STRUCTURE

    def listen(self, audio: Audio, threads: int, progress: bool | Report) -> Transcription:
        assert isinstance(audio, AudioFile)
        board, sources = score_board(audio.path), named_for(self.name, self.sources())
        with working_on(audio.name, progress) as report:
            fire_all(board, sources, threads, report)
        record_origin(board, audio, sources)
        record_aside(board, self.name, self.sources())
        return Transcription(board, sources)

    def found(self, result: Transcription) -> str:
        return result.structure.summary


@dataclass(frozen=True, kw_only=True)
class _Either(Job):
    """Gives each file to the job for its kind."""

    suffixes: ClassVar[frozenset[str]] = SUFFIXES | MIDI_SUFFIXES
    recordings: Job
    scores: Job

    def _for(self, path: Path) -> Job:
        return self.scores if is_midi(path) else self.recordings

    def check(self) -> None:
        self.recordings.check()

    def survey(self, item: Item) -> Outcome | None:
        return self._for(item.path).survey(item)

    def run(self, item: Item, threads: int, progress: bool | Report) -> Outcome:
        return self._for(item.path).run(item, threads, progress)
