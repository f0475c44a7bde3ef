"""From audio to a finished board."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from blackboard import Blackboard, KnowledgeSource
from earwitness.aside import named_for
from earwitness.audio.array import AudioArray
from earwitness.audio.file import AudioFile
from earwitness.audio.stream import Audio
from earwitness.config import Config
from earwitness.errors import CallError, DamagedAudioWarning, OutputError, blaming
from earwitness.plugins import Plugins
from earwitness.progress import READING, Report, firing_observer, reporting
from earwitness.provenance import digest, method, record_origin
from earwitness.result import Transcription
from earwitness.settings import choose_jobs, choose_sources
from earwitness.steering import Steering, choose_steering, grant, hinted
from knowledge_sources.notes.salience.network import loaded_network
from knowledge_sources.notes.salience_witness import salience
from knowledge_sources.spectrum.recording import recording_tiles
from knowledge_sources.vocabulary import TILE, Accents, Chroma, Recording, Spectrum
from scheduler import Scheduler, Task


def transcribe(
    audio: str | os.PathLike[str] | ArrayLike,
    *,
    rate: float | None = None,
    profile: str = "default",
    sources: int | None = None,
    model: str | os.PathLike[str] | None = None,
    without: str | Iterable[str] = (),
    config: Config | None = None,
    extra: Iterable[KnowledgeSource] = (),
    plugins: Plugins = (),
    jobs: int | None = None,
    progress: bool | Report = False,
    **steering: Unpack[Steering],
) -> Transcription:
    """Find the notes in a sound or video file, or in an array of samples at `rate` hertz.

    An array holds integers or floats, with one axis or with channels on the shorter of two.
    `profile` is `fast`, `default` or `full`. `sources` is the number of parts, which is otherwise
    found, and `model` is a file from `learn_instrument`.
    `without` names knowledge sources to leave out, `config` changes their settings and `extra`
    adds your own, as do the Python files in `plugins`.
    `jobs` counts threads, and never changes the result. `progress` draws a bar on a terminal, or
    is called with what is being done and the fraction that is done.
    `start`, `end`, `lowest`, `highest`, `shortest` and `sensitivity` choose which notes are kept,
    and `tempo` and `tuning` give what is known.
    """
    chosen = choose_sources(
        without, config, extra, profile, parts=sources, model=model, plugins=plugins
    )
    jobs, options = choose_jobs(jobs), choose_steering(steering)
    recording = open_audio(audio, rate)
    result = analyse(recording, chosen, jobs, progress, hinted(options))
    grant(result, options)
    warn_of_damage(recording, result)
    return result


def open_audio(audio: str | os.PathLike[str] | ArrayLike, rate: float | None) -> Audio:
    """A sound or video file, or an array of samples at `rate` hertz."""
    if not isinstance(audio, str | os.PathLike):
        return AudioArray(audio, rate)
    if rate is not None:
        raise CallError("rate= is for arrays: a file states its own")
    return AudioFile(Path(audio))


def warn_of_damage(audio: Audio, result: Transcription) -> None:
    """Warn whoever called the caller, if only part of the audio could be read."""
    if result.damage:
        warnings.warn(f"{audio.name}: {result.damage}", DamagedAudioWarning, stacklevel=3)


def analyse(
    audio: Audio,
    sources: Sequence[KnowledgeSource],
    jobs: int,
    progress: bool | Report,
    board: Blackboard | None = None,
) -> Transcription:
    """Post the audio on a board, by default a new one, and fire until nothing is left."""
    board = board or Blackboard()
    with working_on(audio.name, progress) as report, ThreadPoolExecutor(1) as spare:
        if jobs > 1 and salience.name in (source.name for source in sources):
            spare.submit(loaded_network)  # Decoding leaves the other cores idle.
        post_recording(board, audio, report)
        fire_all(board, sources, jobs, report)
    record_origin(board, audio, sources)
    return Transcription(board, sources)


def analyse_aside(
    name: str,
    audio: Audio,
    sources: Sequence[KnowledgeSource],
    jobs: int,
    progress: bool | Report,
    board: Blackboard | None = None,
) -> Transcription:
    """An analysis that needs no notes, on a new board from which it can be grafted by `name`."""
    result = analyse(audio, named_for(name, sources), jobs, progress, board)
    record_aside(result.board, name, sources)
    return result


def record_aside(board: Blackboard, name: str, sources: Sequence[KnowledgeSource]) -> None:
    """Note on a board that all its knowledge sources are the analysis called `name`."""
    meta = board.meta
    # The declarations hold the settings too, and a model among them would slow every reader.
    meta["settings"] = {source: {} for source in meta["settings"]}
    meta["analyses"] = {name: digest(method(sources))}


def post_recording(board: Blackboard, audio: Audio, report: Report) -> None:
    """Read the audio onto a board, tile by tile."""
    for tile in recording_tiles(audio.blocks()):
        board.post(tile)
        report("reading", READING * tile.end / max(audio.seconds, tile.end))


@contextmanager
def working_on(name: str, progress: bool | Report) -> Iterator[Report]:
    """The conditions for analysing the recording called `name`, and where to report progress."""
    with (
        reporting(progress, name) as report,
        blaming(f"{name}: cannot use the temporary folder", OutputError),
        # BLAS rounds differently on different numbers of threads.
        threadpool_limits(1),
    ):
        yield report


def fire_all(
    board: Blackboard, sources: Sequence[KnowledgeSource], jobs: int, report: Report
) -> None:
    """Fire whatever is stale on a board that holds its recording."""
    observer = firing_observer(report, sources, board.query(Recording).end.max(initial=0.0))
    Scheduler(board, sources, strategy=_in_time_order, jobs=jobs, observers=[observer]).run()
    report("done", 1.0)


def _in_time_order(task: Task) -> tuple[float, ...]:
    """With no budget the order changes nothing, so spectra are used while they are in memory.

    They are taken a few tiles ahead, which gives other threads work that is ready. So is what
    beats and chords need, so that those are found while the last notes are still being heard.
    """
    lead = 0.0 if {Spectrum, Accents, Chroma}.isdisjoint(task.writes) else 4 * TILE
    return lead - task.start, task.rating
