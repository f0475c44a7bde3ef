"""Learning a user's own speaker from a folder of recordings."""

import gc
import os
import warnings
from collections.abc import Iterator
from pathlib import Path

from earwitness.analysis import analyse, working_on
from earwitness.audio.file import SUFFIXES, AudioFile
from earwitness.errors import AudioError, DamagedAudioWarning, blaming
from earwitness.learning import folder_name, require_free, shown, writing_model
from earwitness.progress import Report
from earwitness.settings import choose_jobs
from knowledge_sources.parts.learned import plain_name
from knowledge_sources.spectrum.downmix import downmix
from knowledge_sources.speech.network import FRAME_RATE
from knowledge_sources.speech.speaker import learn_speaker, model_text, sampled
from knowledge_sources.speech.witnesses import speech_network, spoken_frames
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import Speaker, SpeechHint

_LEAST_SECONDS = 3


def learn_speech(
    folder: str | os.PathLike[str],
    model: str | os.PathLike[str],
    *,
    force: bool = False,
    progress: bool | Report = False,
) -> Speaker:
    """Learn a voice from recordings of it speaking alone, and write it to `model`.

    It is named after `folder`, whose sub-folders count too. A file that cannot be read, or has no
    speech, is left out with a `DamagedAudioWarning`. `force` replaces `model`.
    """
    folder, model = Path(folder), Path(model)
    require_free(model, force=force)
    with blaming(folder, AudioError):
        next(folder.iterdir(), None)  # For the system's own words, if it is not a folder.
        paths = [it for it in shown(folder.rglob("*"), folder) if it.suffix.lower() in SUFFIXES]
        paths = [path for path in paths if path.is_file()]
    power = sampled(frames for path in paths for frames in _speech(path, progress))
    if (seconds := power.shape[1] / FRAME_RATE) < _LEAST_SECONDS:
        needed = f"a voice needs {_LEAST_SECONDS} s or more"
        raise AudioError(f"{folder}: {needed}, and {seconds:.1f} s of speech were heard in it")
    with working_on(str(folder), False):
        voice = learn_speaker(plain_name(folder_name(folder)), power)
    with writing_model(model) as scratch:
        scratch.write_text(model_text(voice), encoding="utf-8")
    return voice


def _speech(path: Path, progress: bool | Report) -> Iterator[Floats]:
    """The power of a recording's frames of speech, tile by tile."""
    gc.collect()  # The last recording's board holds cycles, and with them its arrays.
    try:
        result = analyse(AudioFile(path), [downmix, speech_network], choose_jobs(None), progress)
    except AudioError as error:
        _warn(f"left out {error}")
        return
    if result.damage:
        _warn(f"{path}: {result.damage}")
    heard = 0
    for hint in result.board.query(SpeechHint):
        frames = spoken_frames(hint.power.array, hint.odds.array)
        heard += frames.shape[1]
        yield frames
    if not heard:
        _warn(f"left out {path}: no speech was heard")


def _warn(message: str) -> None:
    warnings.warn(message, DamagedAudioWarning, stacklevel=6)
