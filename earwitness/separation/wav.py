"""Stems as WAV files. They hold floats, so that they add up exactly and never clip."""

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

import soundfile

from knowledge_sources.units import Floats

_MOST_BYTES = 2**32 - 2**24  # Of a plain WAV file, with room to spare. RF64 has no limit.


def write_stems(
    paths: Sequence[Path], blocks: Iterable[Floats], rate: float, seconds: float
) -> None:
    """Write blocks shaped (stems, samples, channels), of about that many `seconds` in all."""
    files: list[soundfile.SoundFile] = []
    try:
        with ExitStack() as stack:
            for block in blocks:
                channels = block.shape[2]
                kind = "WAV" if 4 * channels * rate * seconds < _MOST_BYTES else "RF64"
                for path in paths[len(files) :]:
                    path.touch()  # For the system's own words, if it cannot be done.
                    # Bytes carry a name that is not valid text. Windows has no such names.
                    name = str(path) if os.name == "nt" else os.fsencode(path)
                    file = soundfile.SoundFile(
                        name, "w", round(rate), channels, "FLOAT", None, kind
                    )
                    files.append(stack.enter_context(file))
                for file, stem in zip(files, block, strict=True):
                    file.write(stem)
    except (soundfile.SoundFileError, AssertionError) as error:  # It asserts that all was written.
        raise OSError("a stem could not be written: the disk may be full") from error
