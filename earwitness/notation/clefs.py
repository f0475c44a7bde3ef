"""Chooses a staff's clef in each bar."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knowledge_sources.paths import steadiest_path
from knowledge_sources.units import Ints


class Clef(NamedTuple):
    """A `sign` on a `line`, that sounds `octaves` away. `middle` is the middle line's pitch."""

    sign: str
    line: int
    octaves: int
    middle: int


TREBLE, BASS = Clef("G", 2, 0, 71), Clef("F", 4, 0, 50)
_LOW_TREBLE, _LOW_BASS, _ALTO = Clef("G", 2, -1, 59), Clef("F", 4, -1, 38), Clef("C", 3, 0, 60)
_VIOLA, _DOUBLE_BASS = 41, 43  # General MIDI programs.
_ON_STAFF = 10  # Semitones from the middle line to one ledger line.
_CHANGE = 20.0  # A change of clef is worth this many semitones of ledger lines.


def usual_clefs(family: str, program: int, pitches: Ints) -> tuple[Clef, ...]:
    """The clefs that a player reads, the most usual first."""
    register = np.median(pitches)
    if family == "guitar":
        return (_LOW_TREBLE,)
    if family == "bass" or program == _DOUBLE_BASS:
        return _LOW_BASS, BASS
    if program == _VIOLA:
        return _ALTO, TREBLE
    if family == "voice":
        return (TREBLE if register >= 63 else _LOW_TREBLE if register >= 54 else BASS,)
    return (TREBLE, BASS) if register >= 60 else (BASS, TREBLE)


def clefs_by_bar(bars: Ints, pitches: Ints, count: int, choices: Sequence[Clef]) -> list[Clef]:
    """For each of `count` bars, the clef that needs few ledger lines and few changes."""
    beyond = (np.clip(np.abs(pitches - clef.middle) - _ON_STAFF, 0, 12) for clef in choices)
    notes = np.maximum(np.bincount(bars, minlength=count), 4)
    costs = np.stack([4 * np.bincount(bars, each, count) / notes for each in beyond], axis=1)
    costs[:, 1:] += 2
    costs[0, 1:] += _CHANGE / 2
    return [choices[row] for row in steadiest_path(-costs, _CHANGE)]
