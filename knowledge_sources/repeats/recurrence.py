"""Where one note or chord comes again, leaving out the playings that vary it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knowledge_sources.repeats.likeness import REGISTERS, Register, bar_at, bar_likeness, carried
from knowledge_sources.structure.rolls import likeness, mean_roll, transposed
from knowledge_sources.units import FPS, KEYS, LOWEST_KEY, Floats, Ints

_CHORDS = Register("chords", 36, 84)
_BAR, _MOMENT = 0.7, 0.7  # The likeness that the bars need, and what sounds with the note.
_TRANSPOSED_BAR = 0.8
_OWN_KEY = 0.25  # How far a note's own key may differ in mean strength.
_AROUND = 7  # Semitones on each side of a note.
_STEPS = 8


class Recurrence(NamedTuple):
    """The same music in the `bar` with that number from 1, `semitones` higher."""

    bar: int
    start: float
    end: float
    semitones: int
    likeness: float


class Recurrences:
    """Looks things up in a (frames, keys) pitch map, whose bars have these `edges`."""

    def __init__(self, frames: Floats, edges: Floats) -> None:
        self._frames, self._edges, self._roll = frames, edges, mean_roll(frames, edges)
        self._compared: dict[tuple[int, Register], tuple[Floats, Ints]] = {}

    def of(self, start: float, end: float, pitch: int | None = None) -> Iterator[Recurrence]:
        """Each repeat of the note at `pitch`, or with none, of the harmony."""
        bar, edges = int(bar_at(np.array(start), self._edges)), self._edges
        register = _CHORDS if pitch is None else next(r for r in REGISTERS if pitch < r.stop)
        if (bar, register) not in self._compared:
            compared = bar_likeness(register.of(self._roll), edges, np.s_[bar : bar + 1])
            self._compared[bar, register] = compared
        (alike,), (shifts,) = self._compared[bar, register]
        ours = self._sounding(start, end)
        for other in np.flatnonzero(alike >= np.where(shifts, _TRANSPOSED_BAR, _BAR)).tolist():
            first, last = carried(np.array([start, end]), edges[bar:][:2], edges[other:][:2])
            shift = int(shifts[other])
            theirs = transposed(self._sounding(first, last), -shift)
            inside = first < edges[-1] and (pitch is None or 0 <= pitch + shift - LOWEST_KEY < KEYS)
            if inside and not varies(ours, theirs, pitch):
                times = max(round(float(first), 3), 0.0), round(float(last), 3)
                yield Recurrence(other + 1, *times, shift, round(float(alike[other]), 2))

    def _sounding(self, start: float, end: float) -> Floats:
        frames = np.rint(np.linspace(start, end, 2 * _STEPS + 1)[1::2] * FPS).astype(int)
        return np.asarray(self._frames[np.clip(frames, 0, len(self._frames) - 1)])


def varies(ours: Floats, theirs: Floats, pitch: int | None) -> bool:
    """Whether two (steps, keys) stretches differ at and around a `pitch`, or else in harmony."""
    if pitch is None:
        a, b = _CHORDS.of(ours), _CHORDS.of(theirs)
    else:
        key = pitch - LOWEST_KEY
        if abs(ours[:, key].mean() - theirs[:, key].mean()) > _OWN_KEY:
            return True
        a, b = (each[:, max(key - _AROUND, 0) : key + _AROUND + 1] for each in (ours, theirs))
    # Two stretches in which next to nothing sounds are alike, so a faint key is added to both.
    a, b = (np.pad(each, ((0, 0), (0, 1)), constant_values=0.3)[None] for each in (a, b))
    return bool(likeness(a, b)[0, 0] < _MOMENT)
