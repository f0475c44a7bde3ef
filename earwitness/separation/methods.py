"""Separating a recording in memory."""

import os

from numpy.typing import ArrayLike

from earwitness.analysis import analyse, analyse_aside, open_audio, warn_of_damage
from earwitness.audio.file import AudioFile
from earwitness.audio.stream import Audio
from earwitness.progress import Report
from earwitness.separation.native import Native, NativeArray, NativeFile
from earwitness.separation.request import Request
from earwitness.separation.result import DeclinedError, Separation
from earwitness.settings import choose_jobs


def separate(
    audio: str | os.PathLike[str] | ArrayLike,
    *,
    rate: float | None = None,
    method: str = "auto",
    sources: int | None = None,
    model: str | os.PathLike[str] | None = None,
    progress: bool | Report = False,
) -> Separation:
    """Take apart a sound or video file, or an array of samples at `rate` hertz.

    `method` is one of those of `earwitness separate`. `auto` is `ica`, for several microphones, or
    `parts`, which follows the notes, if ICA declines. `sources` is how many there are, and `model`
    is a file from `earwitness learn`.
    """
    request = Request(method, sources, model)
    heard, jobs = open_audio(audio, rate), choose_jobs(None)
    native = NativeFile(heard.path) if isinstance(heard, AudioFile) else NativeArray(audio, rate)  # type: ignore[arg-type]
    first, *others = request.kinds()
    try:
        result = separated(first, request, heard, native, jobs, progress)
    except DeclinedError as error:
        if not others:
            raise
        result = separated(others[0], request, heard, native, jobs, progress)
        result.declined = error.reason
    warn_of_damage(heard, result.analysis)
    return result


def separated(
    kind: type[Separation],
    request: Request,
    audio: Audio,
    native: Native,
    jobs: int,
    progress: bool | Report,
) -> Separation:
    """Run one method on a new board, or raise `DeclinedError` with the reason."""
    sources = kind.knowledge(request)
    if kind.follows_notes:
        found = kind(analyse(audio, sources, jobs, progress), native)
    else:
        found = kind(analyse_aside(kind.analysis_name(), audio, sources, jobs, progress), native)
    found.require_found(request)
    return found
