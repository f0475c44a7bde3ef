"""Results whose notes, beats and chords are given, so that only the exports are on trial."""

import io

import mido
import numpy as np

from blackboard import Blackboard
from earwitness import Transcription
from knowledge_sources.parts.families import CHORDAL, program
from knowledge_sources.units import parse_pitch
from knowledge_sources.vocabulary import Beat, Membership, Note, Part

PERIOD = 0.6


def result_of(parts, beats=(), *others):
    """`parts` gives a family, or a name and a family, its onsets, offsets and pitches."""
    board = Blackboard()
    for number, (key, notes) in enumerate(parts.items()):
        name, family = (key, key) if isinstance(key, str) else key
        register = float(np.mean([pitch for *_, pitch in notes] or [60]))
        about = family, program(family, register), "", family not in CHORDAL, 1.0, register, 5.0
        board.post(Part(name, number, *about, np.zeros(1, np.float16)))
        board.post([Note(a, b, pitch, 30 + pitch // 2, 0.0) for a, b, pitch in notes])
        board.post([Membership(a, b, pitch, name, "") for a, b, pitch in notes])
    board.post([Beat(time, time, number) for time, number in beats])
    for each in others:
        board.post(each)
    return Transcription(board)


def counted(count, metre=4, start=1.0, first=1):
    return [(start + PERIOD * n, (n + first - 1) % metre + 1) for n in range(count)]


def played(text, start=1.0):
    """Notes from words such as `C4+E4:1.5`, where the length is in beats and `-` is a rest."""
    notes = []
    for word in text.split():
        names, _, beats = word.partition(":")
        length = PERIOD * (1 / 3 if beats == "t" else float(beats or 1))
        pitches = [] if names == "-" else map(parse_pitch, names.split("+"))
        notes += [(round(start, 4), round(start + length - 0.01, 4), pitch) for pitch in pitches]
        start += length
    return notes


def messages(data):
    """Each message with its time in seconds."""
    midi = list(mido.MidiFile(file=io.BytesIO(data), charset="utf-8"))
    return list(zip(np.cumsum([each.time for each in midi]).tolist(), midi, strict=True))
