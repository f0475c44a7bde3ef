"""Reads a MIDI file's tracks and bars onto a board."""

import math
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from blackboard import Blackboard
from earwitness.errors import NotesError
from earwitness.midi_reading import DRUMS, clock_of, notes_in, open_midi, timed
from knowledge_sources.parts.cast import unique_names
from knowledge_sources.structure.bars import MOST_BARS
from knowledge_sources.vocabulary import Track, WrittenBars

MOST_PARTS = 128
_LONGEST_NAME = 40


def score_board(path: Path) -> Blackboard:
    """A new board with the file's bars, and a track for each channel of each of its tracks."""
    midi = open_midi(path)
    if midi.ticks_per_beat < 0:
        raise NotesError(f"{path}: it is timed in frames of film, so it has no bars")
    played = defaultdict(list)
    for note in notes_in(midi, pedal=False):
        played[note.track, note.channel].append((note.onset, note.offset, note.pitch))
    end = max((offset for notes in played.values() for _, offset, _ in notes), default=0.0)
    if not end:
        raise NotesError(f"{path}: it has no notes")
    if len(played) > MOST_PARTS:
        raise NotesError(f"{path}: it has {len(played)} parts, and the limit is {MOST_PARTS}")
    board, places = Blackboard(), sorted(played)
    board.post(_bars(path, midi, end))
    for number, name in enumerate(unique_names(_names(midi, places))):
        notes, drums = np.array(played[places[number]]), places[number][1] == DRUMS
        board.post(Track(notes[0, 0], notes[:, 1].max(), name, number, drums, notes))
    return board


def _names(midi: Any, places: list[tuple[int, int]]) -> list[str]:
    """For each track and channel, the track's name if it is alone there, or its instrument's."""
    from pretty_midi import program_to_instrument_name  # Slow to import.

    programs: dict[object, int] = {}
    for number, track in enumerate(midi.tracks):
        for change in (message for message in track if message.type == "program_change"):
            programs.setdefault((number, change.channel), change.program)
            programs.setdefault(change.channel, change.program)
    tracks, names = [track for track, _ in places], []
    for track, channel in places:
        program = programs.get((track, channel), programs.get(channel, 0))
        usual = "drums" if channel == DRUMS else program_to_instrument_name(program).lower()
        names.append((tracks.count(track) == 1 and _legible(midi.tracks[track].name)) or usual)
    return names


def _legible(name: str) -> str:
    with suppress(UnicodeError):  # MIDI states no encoding, and mido takes every name as Latin-1.
        name = name.encode("latin-1").decode()
    return " ".join("".join(c if c.isprintable() else " " for c in name).split())[:_LONGEST_NAME]


def _bars(path: Path, midi: Any, end: float) -> WrittenBars:
    """Bars up to `end`. A new time signature starts a new bar, and with none a bar is 4/4."""
    signatures = {0: (4, 4)} | {
        tick: (message.numerator, message.denominator)
        for track in midi.tracks
        for tick, message in timed(track)
        if message.type == "time_signature" and message.numerator
    }
    seconds, changes = clock_of(midi), sorted(signatures)
    edges, beats = [0.0], list[int]()
    for first, stop in zip(changes, [*changes[1:], math.inf], strict=True):
        tick, (count, value) = float(first), signatures[first]
        while round(tick) < stop and edges[-1] < end - 1e-6:
            if len(beats) == MOST_BARS:
                raise NotesError(f"{path}: it has more bars than the limit of {MOST_BARS}")
            tick = min(tick + 4 * midi.ticks_per_beat * count / value, stop)
            edges.append(seconds(round(tick)))
            beats.append(count)
    if min(np.diff(edges), default=0) < 1e-3:
        raise NotesError(f"{path}: its tempos and time signatures give bars of no length")
    return WrittenBars(0.0, end, np.array(edges), np.array(beats))
