"""Reads the notes in other programs' MIDI files."""

import io
import math
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import mido

from earwitness.errors import NotesError, blaming
from earwitness.formats import MIDI_SUFFIXES

DRUMS = 9
"""General MIDI's channel for drums, counted from 0."""
_LARGEST = 2**25
_SUSTAIN = 64


class MidiNote(NamedTuple):
    """A note, with its times in seconds. `track` and `channel` count from 0."""

    onset: float
    offset: float
    pitch: int
    velocity: int
    track: int
    channel: int


def is_midi(path: Path) -> bool:
    """Whether a file is MIDI, by its name or its first bytes."""
    with blaming(path, NotesError), path.open("rb") as file:
        opening = file.read(12)
    named = path.suffix.lower() in MIDI_SUFFIXES
    return named or opening.startswith(b"MThd") or opening.endswith(b"RMID")


def open_midi(path: Path) -> Any:
    """A file as a `mido.MidiFile`, out of the wrapper that Windows or an old Mac may give it."""
    with blaming(path, NotesError), path.open("rb") as file:
        data = file.read(_LARGEST + 1)
    if len(data) > _LARGEST:
        raise NotesError(f"{path}: it is too large for MIDI: the limit is {_LARGEST >> 20} MB")
    if (start := data.find(b"MThd", 0, 256)) < 0:
        raise NotesError(f"{path}: it is not a MIDI file")
    try:
        midi = mido.MidiFile(file=io.BytesIO(data[start:]), clip=True)
    except (OSError, EOFError, ValueError, LookupError, mido.KeySignatureError) as error:
        cause = str(error) or "it ends too soon"
        raise NotesError(f"{path}: it is a damaged MIDI file ({cause})") from error
    if not midi.ticks_per_beat & (0xFF if midi.ticks_per_beat < 0 else -1):
        raise NotesError(f"{path}: it is a damaged MIDI file (its ticks have no length)")
    return midi


def timed(track: Any) -> Iterator[tuple[int, Any]]:
    """A track's messages, each with its tick."""
    return zip(accumulate(message.time for message in track), track, strict=True)


def clock_of(midi: Any) -> Callable[[int], float]:
    """What turns a file's ticks into seconds, by the tempos in all its tracks."""
    if midi.ticks_per_beat < 0:  # It counts frames of film, where 29 stands for 29.97.
        frames, parts = -(midi.ticks_per_beat >> 8), midi.ticks_per_beat & 0xFF
        return lambda tick: float(tick / (parts * (29.97 if frames == 29 else frames)))
    tempos = {0: 500_000} | {
        tick: message.tempo
        for track in midi.tracks
        for tick, message in timed(track)
        if message.type == "set_tempo"
    }
    ticks = sorted(tempos)
    lengths = [tempos[tick] / 1e6 / midi.ticks_per_beat for tick in ticks]
    waits = ((b - a) * length for a, b, length in zip(ticks, ticks[1:], lengths, strict=False))
    times = list(accumulate(waits, initial=0.0))

    def seconds(tick: int) -> float:
        row = bisect_right(ticks, tick) - 1
        return float(times[row] + (tick - ticks[row]) * lengths[row])

    return seconds


def read_midi(path: Path, *, pedal: bool = True) -> list[MidiNote]:
    """A file's notes, drums included, by onset.

    With `pedal`, a note lasts until the sustain pedal is lifted or its key is struck again.
    """
    return notes_in(open_midi(path), pedal=pedal)


def notes_in(midi: Any, *, pedal: bool = True) -> list[MidiNote]:
    """The same, of a file that is open."""
    seconds, notes = clock_of(midi), []
    pedalling: dict[int, list[tuple[float, bool]]] = defaultdict(list)
    for number, track in enumerate(midi.tracks):
        for tick, message in timed(track):
            if pedal and message.is_cc(_SUSTAIN):
                pedalling[message.channel].append((seconds(tick), message.value >= 64))
        for start, end, on in _struck(track):
            notes.append(
                MidiNote(seconds(start), seconds(end), on.note, on.velocity, number, on.channel)
            )
    return _sustained(sorted(notes), pedalling)


def _struck(track: Any) -> Iterator[tuple[int, int, Any]]:
    """Each note's ticks and first message. One that is never let go ends with its track."""
    held: dict[tuple[int, int], deque[tuple[int, Any]]] = defaultdict(deque)
    tick = 0
    for tick, message in timed(track):
        if message.type == "note_on" and message.velocity:
            held[message.channel, message.note].append((tick, message))
        elif message.type in ("note_on", "note_off") and held[message.channel, message.note]:
            start, on = held[message.channel, message.note].popleft()
            yield start, tick, on
    yield from ((start, tick, on) for waiting in held.values() for start, on in waiting)


def _sustained(
    notes: list[MidiNote], pedalling: dict[int, list[tuple[float, bool]]]
) -> list[MidiNote]:
    last = max((note.offset for note in notes), default=0.0)
    presses: dict[int, list[tuple[float, float]]] = defaultdict(list)
    for channel, moves in pedalling.items():
        down = None
        for time, pressed in [*sorted(moves, key=lambda move: move[0]), (last, False)]:
            if pressed and down is None:
                down = time
            elif not pressed and down is not None:
                presses[channel].append((down, time))
                down = None
    again: dict[tuple[int, int], float] = {}
    for row, note in reversed(list(enumerate(notes))):
        own, key = presses[note.channel], (note.channel, note.pitch)
        if before := bisect_right(own, (note.offset, -math.inf)):
            lifted = min(own[before - 1][1], again.get(key, math.inf))
            notes[row] = note._replace(offset=max(note.offset, lifted))
        again[key] = note.onset
    return notes
