"""Notes as a standard MIDI file.

The bytes are put together here, because importing any MIDI library takes longer than this does.
"""

import struct
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from earwitness.exports.channels import CHANNELS, allot
from earwitness.exports.grid import STEADY, Grid
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import Key, Part, Pedal

if TYPE_CHECKING:
    from earwitness.result import TranscribedNote

BEND_RANGE = 200
"""The cents that a full bend reaches: General MIDI's default."""
_LEAST_BEND = 10  # Cents. A note that stays nearer than this to its pitch is not bent.
_CENTRE = 8192
_MOST_TICKS = 9_000_000  # pretty_midi takes a file with ten million to be corrupt.
_NOTE_OFF, _NOTE_ON, _CONTROL, _PROGRAM, _BEND = 0x80, 0x90, 0xB0, 0xC0, 0xE0
_NAME, _END, _TEMPO, _METRE, _KEY = 0x03, 0x2F, 0x51, 0x58, 0x59
_SUSTAIN = 64
_CHANGE = 60  # Ticks for which the pedal stays up, or else the dampers would stop nothing.
# The order of events on one tick: a note ends, and its bend and pedal, before the next begins.
_SETTING, _ENDING, _RESTORING, _PREPARING, _STARTING = range(5)

_Event = tuple[int, int, bytes]  # Tick, order and message.


def midi_bytes(
    notes: Sequence["TranscribedNote"],
    parts: Iterable[Part] = (),
    *,
    grid: Grid = STEADY,
    keys: Sequence[Key] = (),
    pedals: Sequence[Pedal] = (),
    bends: Mapping[str, Floats] | None = None,
) -> bytes:
    """A track for the tempo, bars and keys, and then one for each part.

    Notes in none of the `parts` share a track. `bends` gives a note's id its cents from its pitch,
    at even steps from its onset to its offset. Each channel then has a track to itself, because
    many programs play all of a track on one channel.
    """
    last = grid.position(max((note.offset for note in notes), default=0.0))
    resolution = 480 if last * 960 > _MOST_TICKS and grid.periods.max() < 1.8 else 960

    def ticks(seconds: ArrayLike) -> list[Any]:
        return list(np.rint(grid.position(seconds) * resolution).astype(int).tolist())

    programs = {part.name: part.program for part in parts}
    played: dict[str, list[TranscribedNote]] = {name: [] for name in programs or [""]}
    for note in sorted(notes, key=lambda note: note.onset):
        played.setdefault(note.part if note.part in programs else "", []).append(note)

    tracks, spare = [_track("tempo", _conductor(grid, keys, resolution))], CHANNELS[len(played) :]
    curves = bends if bends and len(played) <= len(CHANNELS) else {}  # Or parts share channels.
    for number, (name, own) in enumerate(played.items()):
        presses = ticks([(each.start, each.end) for each in pedals if each.part == name])
        times = ticks([(note.onset, note.offset) for note in own])
        events = _playing(own, times, curves, presses, CHANNELS[number % len(CHANNELS)], spare)
        channels = [
            [*_setup(channel, programs.get(name), bends is not None), *each]
            for channel, each in events.items()
        ]
        for track in [list(chain(*channels))] if bends is None else channels:
            tracks.append(_track(name or "notes", track))
    return b"".join([struct.pack(">4sLHHH", b"MThd", 6, 1, len(tracks), resolution), *tracks])


def _playing(
    notes: Sequence["TranscribedNote"],
    times: Iterable[list[int]],
    curves: Mapping[str, Floats],
    presses: Sequence[list[int]],
    home: int,
    spare: list[int],
) -> dict[int, list[_Event]]:
    """One part's notes, bends and pedal, by channel. `times` and `presses` are pairs of ticks."""
    spans = [(a, max(b, a + 1), note.pitch) for (a, b), note in zip(times, notes, strict=True)]
    bent = [note.id in curves and np.abs(curves[note.id]).max() >= _LEAST_BEND for note in notes]
    events: dict[int, list[_Event]] = defaultdict(list, {home: []})
    sounding, allotted = defaultdict(list), allot(spans, bent, home, spare)
    for note, span, (channel, bend) in zip(notes, spans, allotted, strict=True):
        start, end, pitch = span
        sounding[channel].append(span)
        events[channel] += (
            (start, _STARTING, bytes((_NOTE_ON | channel, pitch, note.velocity))),
            (end, _ENDING, bytes((_NOTE_OFF | channel, pitch, 64))),
        )
        if bend:
            events[channel] += _bending(channel, start, end, curves[note.id])
    for channel in events if presses else ():
        events[channel] += _pedalling(channel, presses, sounding[channel])
    return events


def _conductor(grid: Grid, keys: Sequence[Key], resolution: int) -> Iterator[_Event]:
    before = None
    for position, period in zip(grid.positions.tolist(), grid.periods.tolist(), strict=True):
        yield _meta(round(position * resolution), _TEMPO, round(period * 1e6).to_bytes(3))
    for bar in grid.bars:
        if bar.length != before:
            count, share = float(before := bar.length).as_integer_ratio()
            signature = bytes((count, (4 * share).bit_length() - 1, 24, 8))
            yield _meta(round(bar.start * resolution), _METRE, signature)
    lines = np.array([bar.start for bar in grid.bars])
    nearest = [lines[np.abs(lines - grid.position(key.start)).argmin()] for key in keys]
    for line, key in dict(zip([0, *nearest[1:]], keys, strict=False)).items():
        signature = struct.pack("b?", key.fifths, key.mode == "minor")
        yield _meta(round(line * resolution), _KEY, signature)


def _setup(channel: int, program: int | None, bends: bool) -> Iterator[_Event]:
    if program is not None:
        yield 0, _SETTING, bytes((_PROGRAM | channel, program))
    if bends:  # Choose the registered parameter for the range, set it, and let it go.
        for control in (101, 0), (100, 0), (6, BEND_RANGE // 100), (38, 0), (101, 127), (100, 127):
            yield 0, _SETTING, bytes((_CONTROL | channel, *control))


def _bending(channel: int, start: int, end: int, cents: Floats) -> Iterator[_Event]:
    values = np.clip(np.rint(_CENTRE * (1 + cents / BEND_RANGE)), 0, 2 * _CENTRE - 1).astype(int)
    for step in np.flatnonzero(np.diff(values, prepend=-1)).tolist():
        high, low = divmod(int(values[step]), 128)
        tick = start + (end - start) * step // len(values)
        yield tick, _PREPARING, bytes((_BEND | channel, low, high))
    yield end, _RESTORING, bytes((_BEND | channel, 0, _CENTRE // 128))


def _pedalling(
    channel: int, presses: Iterable[list[int]], notes: Sequence[tuple[int, int, int]]
) -> Iterator[_Event]:
    """The longest stretch of each press in which it keeps no note sounding past its end."""
    struck = {(start, pitch) for start, _, pitch in notes}
    ends, lifted = sorted(end for _, end, pitch in notes if (end, pitch) not in struck), 0
    for down, up in presses:
        down = max(down, lifted)
        edges = [down, *ends[bisect_right(ends, down) : bisect_left(ends, up)], up]
        down, up = max(pairwise(edges), key=lambda stretch: stretch[1] - stretch[0])
        if (down := down + _CHANGE) < up:
            yield down, _PREPARING, bytes((_CONTROL | channel, _SUSTAIN, 127))
            yield (lifted := up), _RESTORING, bytes((_CONTROL | channel, _SUSTAIN, 0))


def _meta(tick: int, kind: int, data: bytes) -> _Event:
    return tick, _SETTING, bytes((0xFF, kind)) + _quantity(len(data)) + data


def _track(name: str, events: Iterable[_Event]) -> bytes:
    pieces: list[bytes] = []
    now = 0
    named = [_meta(0, _NAME, name.encode(errors="replace")), *events]
    for tick, _, message in sorted(named, key=lambda event: event[0] * 8 + event[1]):
        pieces += _quantity(tick - now), message
        now = tick
    data = b"".join([*pieces, b"\0", _meta(now, _END, b"")[2]])
    return struct.pack(">4sL", b"MTrk", len(data)) + data


@cache
def _quantity(number: int, more: int = 0) -> bytes:
    """A number in seven bits a byte, with the eighth set in all but the last."""
    high, low = divmod(number, 128)
    return (_quantity(high, 128) if high else b"") + bytes((low | more,))
