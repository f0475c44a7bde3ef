"""Gets a board's recording back, for the exports that listen to it again."""

import warnings
from collections.abc import Iterator
from pathlib import Path

from blackboard import Blackboard
from earwitness.errors import AudioError, MissingAudioWarning
from earwitness.locating import audio_of
from knowledge_sources.spectrum.recording import recording_tiles
from knowledge_sources.vocabulary import Recording


def in_memory(board: Blackboard) -> bool:
    """Whether a board still has its samples, which a saved one does not."""
    return bool(tiles := board.query(Recording)) and tiles.first().samples.present


def recording_of(board: Blackboard, otherwise: str) -> Iterator[Recording]:
    """The tiles, from memory or from the audio file. With neither, a warning says `otherwise`."""
    if in_memory(board) or "audio" not in board.meta:
        yield from (tile for tile in board.query(Recording) if tile.samples.present)
        return
    try:
        audio = audio_of(board, Path())
    except AudioError as error:
        warnings.warn(f"{otherwise}: {error}", MissingAudioWarning, stacklevel=2)
    else:
        yield from recording_tiles(audio.blocks())
