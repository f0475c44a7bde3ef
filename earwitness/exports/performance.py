"""A result as it is to be played: its grid, its notes on or off that grid, and its MIDI."""

from typing import TYPE_CHECKING

import numpy as np

from blackboard import Blackboard
from earwitness.exports.grid import STEADY, Grid, grid_of
from earwitness.midi import midi_bytes
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import Beat, Key, Pedal

if TYPE_CHECKING:
    from earwitness.result import TranscribedNote, Transcription

DOUBTFUL = 0.3
"""Beats with a lower mean belief than this make no tempo map, unless notes are snapped to them."""


def beat_grid(board: Blackboard, least_belief: float = 0.0) -> Grid:
    """The grid of a board's beats, or a steady one if they are not believed enough."""
    beats = board.query(Beat)
    if not len(beats) or beats.belief.mean() < least_belief:
        return STEADY
    return grid_of(beats.start.tolist(), beats.number.tolist())


def notes_of(result: "Transcription", quantize: bool = False) -> list["TranscribedNote"]:
    """A result's notes, as they were heard or on its grid."""
    if not quantize:
        return result.notes
    from earwitness.exports.quantising import quantised

    return quantised(result.notes, beat_grid(result.board))


def curves_of(result: "Transcription", pitch_bends: bool) -> dict[str, Floats] | None:
    """Each note's id and its cents as it goes on, if they are wanted."""
    if not pitch_bends:
        return None
    from earwitness.exports.bends import bends_of

    return bends_of(result)


def midi_of(result: "Transcription", quantize: bool = False, pitch_bends: bool = False) -> bytes:
    """A result as a MIDI file."""
    notes = notes_of(result, quantize)
    return midi_bytes(
        notes,
        result.parts,
        grid=beat_grid(result.board, 0.0 if quantize else DOUBTFUL),
        keys=result.keys or [_unheard_key(notes)],
        pedals=list(result.board.query(Pedal)),
        bends=curves_of(result, pitch_bends),
    )


def _unheard_key(notes: list["TranscribedNote"]) -> Key:
    """Keys are heard in chords, so a tune alone may have none."""
    from earwitness.notation.spelling import key_of_notes

    return key_of_notes(np.array([note.pitch for note in notes], int))
