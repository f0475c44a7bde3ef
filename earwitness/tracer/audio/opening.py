"""From a path to a tracer: a live run on audio, or any application's saved board."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from blackboard import Blackboard, KnowledgeSource
from blackboard.storage import read_meta
from earwitness.audio.file import AudioFile
from earwitness.config import Config
from earwitness.errors import AudioError, CallError
from earwitness.locating import is_board
from earwitness.plugins import Plugins
from earwitness.result import load
from earwitness.settings import choose_sources
from earwitness.tracer.audio import correcting
from earwitness.tracer.audio.origin import premises
from earwitness.tracer.audio.session import AudioSession
from earwitness.tracer.command import Command, command
from earwitness.tracer.interpreter import WHAT, Tracer


@command("restart", "rerun")
def restart(session: AudioSession, words: list[str]) -> Iterator[str]:
    """run live from the start of the audio

    Settings, breakpoints and corrections are kept. The audio is looked for where
    it was, and then beside the board. Its hash must match.
    """
    try:
        yield from session.restart()
    except AudioError as error:
        raise CallError(f"that needs the audio: {error}") from error


class AudioTracer(Tracer):
    """The tracer, with pitch names and the commands that only a recording has."""

    what = WHAT | {"E4, F#3": "a pitch. With no type, a question is about a note"}

    def __init__(self, session: AudioSession) -> None:
        self.session = session

    def topics(self) -> dict[str, Sequence[Command]]:
        topics = super().topics()
        topics["Experiment"] = (*topics["Experiment"], restart)
        other = topics.pop("Other")
        return topics | {"Correct": correcting.COMMANDS, "Other": other}

    def lines(self, line: str) -> Iterator[str]:
        with threadpool_limits(1):  # As in any analysis, so that the results are the same.
            yield from super().lines(line)


def trace(
    path: str | os.PathLike[str],
    *,
    profile: str | None = None,
    without: str | Iterable[str] = (),
    config: Config | None = None,
    extra: Iterable[KnowledgeSource] = (),
    plugins: Plugins = (),
) -> Tracer:
    """A tracer at the start of a live run on a sound file, or at the end of a saved board.

    The keywords are those of `transcribe`, and are only for audio.
    """
    path = Path(path)
    if not is_board(path):
        sources = choose_sources(without, config, extra, profile or "default", plugins=plugins)
        return AudioTracer(AudioSession(path, premises(AudioFile(path), sources), sources))
    if profile or without or config or extra or plugins:
        raise CallError("a saved board keeps its own settings: trace the audio to choose others")
    recorded = read_meta(path).get("audio")
    if isinstance(recorded, dict) and "hash" in recorded:
        return AudioTracer(AudioSession(path, load(path).board, None))
    return Tracer(Blackboard.load(path))
