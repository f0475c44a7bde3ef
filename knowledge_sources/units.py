"""The time grid, and conversions between hertz, MIDI numbers and note names.

Audio is analysed as float32 mono at `RATE`. Frame `i` is centred on `i / FPS` seconds.
A pitch is a MIDI number, where 69 is A4; it may be fractional.
"""

import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

RATE = 16_000
HOP = 320
FPS = RATE // HOP
LOWEST_KEY = 21
KEYS = 88
SILENCE = 10 ** (-88 / 20)
"""An amplitude just above the dither of a 16-bit file."""

_NAMES = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")
_ACCIDENTALS = {"": 0, "#": 1, "♯": 1, "b": -1, "♭": -1}


def midi(hz: ArrayLike) -> Floats:
    """The pitch of a frequency, at A = 440 Hz."""
    return np.asarray(69 + 12 * np.log2(np.asarray(hz) / 440))


def hertz(pitch: ArrayLike) -> Floats:
    """The frequency of a pitch, at A = 440 Hz."""
    return np.asarray(440 * 2 ** ((np.asarray(pitch) - 69) / 12))


def note_name(pitch: int) -> str:
    """The name of a MIDI number: 60 is C4."""
    return f"{class_name(pitch)}{pitch // 12 - 1}"


def class_name(pitch: int) -> str:
    """The name of a pitch or pitch class, without an octave: 1 is C#."""
    return _NAMES[pitch % 12]


def parse_pitch(text: str) -> int:
    """The MIDI number of a name such as `E4`, `F#3` or `Bb2`, or of a number in digits."""
    text = text.strip()
    pitch = int(text) if re.fullmatch(r"[0-9]{1,3}", text) else -1
    if named := re.fullmatch(r"([A-Ga-g])([#♯b♭]?)(-?[0-9])", text):
        letter, accidental, octave = named.groups()
        pitch = _NAMES.index(letter.upper()) + _ACCIDENTALS[accidental] + 12 * (int(octave) + 1)
    if not 0 <= pitch <= 127:
        raise ValueError(f"{text!r} is not a pitch: give a name such as F#3, or 0 to 127")
    return pitch
