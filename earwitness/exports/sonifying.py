"""A WAV file to check by ear: the recording on the left, and the notes on the right."""

import io
import wave
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import TYPE_CHECKING

import numpy as np

from blackboard import Blackboard
from earwitness.exports.performance import curves_of, notes_of
from earwitness.exports.recording import recording_of
from knowledge_sources.spectrum.downmix import STANDARD_LEVEL
from knowledge_sources.spectrum.recording import mixed
from knowledge_sources.units import RATE, Floats, hertz
from knowledge_sources.vocabulary import TILE, Downmix

if TYPE_CHECKING:
    from earwitness.result import TranscribedNote, Transcription

_BLOCK = round(TILE * RATE)
_ATTACK, _RELEASE = 0.005, 0.03
_HARMONICS = np.array([1.0, 0.5, 0.3, 0.15, 0.08], np.float32)
_LEVEL = 0.07  # The root mean square of the recording's louder half.


def synthesised(
    notes: Sequence["TranscribedNote"], bends: Mapping[str, Floats], samples: int
) -> Iterator[Floats]:
    """That many samples of the notes as plain tones, a tile's length at a time."""
    starts, ends = (
        np.rint(np.array([(n.onset, n.offset + _RELEASE) for n in notes]).reshape(-1, 2).T * RATE)
    ).astype(int)
    turns = np.zeros(len(notes))  # Each note's phase, carried from one block to the next.
    for first in range(0, samples, _BLOCK):
        block = np.zeros(min(_BLOCK, samples - first), np.float32)
        for row in np.flatnonzero((starts < first + len(block)) & (ends > first)).tolist():
            note = notes[row]
            since, until = max(starts[row], first), min(ends[row], first + len(block))
            age, length = np.arange(since, until) / RATE - note.onset, note.offset - note.onset
            curve = hertz(note.pitch + bends.get(note.id, np.array([note.cents])) / 100)
            hz = np.interp(age, np.arange(len(curve)) * length / len(curve), curve)
            phase = turns[row] + np.cumsum(hz) / RATE
            turns[row] = phase[-1]
            angle = (2 * np.pi * (phase - np.floor(phase))).astype(np.float32)
            audible = _HARMONICS[: int(RATE / 2 / curve.max())]
            tone = sum(level * np.sin(k * angle) for k, level in enumerate(audible, 1))
            edges = np.clip(np.minimum(age / _ATTACK, (length - age) / _RELEASE + 1), 0, 1)
            loudness = 0.2 * (note.velocity / 127) * (0.4 + 0.6 / (1 + 4 * np.abs(age)))
            block[since - first : until - first] += tone * edges * loudness
        yield block


def sonified(
    result: "Transcription", quantize: bool = False, pitch_bends: bool = False
) -> Iterator[bytes]:
    """The file, piece by piece. If the recording is not to be had, both sides play the notes."""
    samples, file = round(result.seconds * RATE), io.BytesIO()
    played = synthesised(notes_of(result, quantize), curves_of(result, pitch_bends) or {}, samples)
    writer = wave.Wave_write(file)
    writer.setparams((2, 2, RATE, samples, "NONE", ""))
    try:
        for notes, heard in zip(played, chain(_heard(result.board), repeat(None)), strict=False):
            left = notes if heard is None else np.pad(heard, (0, _BLOCK))[: len(notes)]
            sides = np.tanh(np.column_stack([left, notes]))  # It rounds off what would clip.
            writer.writeframesraw(np.rint(sides * 32767).astype(np.int16).tobytes())
            yield file.getvalue()
            file.seek(0)
            file.truncate()
    finally:
        writer.close()
    yield file.getvalue()


def _heard(board: Blackboard) -> Iterator[Floats]:
    """The recording in one channel, by tile."""
    for mix in board.query(Downmix):
        for tile in recording_of(board, "both sides of the sound file play the notes"):
            yield mixed(tile, mix) * np.float32(_LEVEL / STANDARD_LEVEL)
