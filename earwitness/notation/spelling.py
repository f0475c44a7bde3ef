"""Spells pitches and chords in a key.

A spelling is a place on the line of fifths, where F is -1, C is 0, G is 1 and F sharp is 6.
"""

from collections.abc import Sequence

import numpy as np

from knowledge_sources.harmony.symbols import INTERVALS, Symbol
from knowledge_sources.units import Ints
from knowledge_sources.vocabulary import Key

_FLATTEST, _SHARPEST = -8, 12  # F flat and B sharp. Only a leading note goes further.
_G_FLAT = -6
_LEADING_NOTE = 8  # A minor key's, in places from its signature.
_FROM_ROOT = {0: 0, 2: 2, 3: -3, 4: 4, 5: -1, 6: -6, 7: 1, 8: 8, 9: -9, 10: -2, 11: 5}
_LEADING = ("dim", "dim7", "hdim7")


def name_of(place: int) -> tuple[str, int]:
    """A spelling's letter, and its sharps or, under 0, its flats."""
    sharps, letter = divmod(place + 1, 7)
    return "FCGDAEB"[letter], sharps


def in_key(pitch: int, key: Key, lean: int = 0) -> int:
    """A pitch's spelling nearest to the key's scale, or `lean` places to its sharp side."""
    flattest = key.fifths - (2 if key.mode == "minor" else 3) + lean
    flattest = max(flattest, min(_G_FLAT, key.fifths - 1))  # E reads better than F flat.
    return _plain((7 * pitch - flattest) % 12 + flattest)


def chord_tones(chord: Symbol, key: Key) -> dict[int, int]:
    """Each of a chord's pitch classes, root first, with its spelling."""
    # A diminished chord leads upwards, and a major one outside the key is borrowed from its flats.
    lean = 2 if chord.quality in _LEADING else 0 if chord.quality.startswith("min") else -2
    root = in_key(chord.root, key, lean)
    if not key.fifths - 1 <= root <= key.fifths + 5:
        root += 12 * ((root < -6) - (root > 10))
    places = (_plain(root + _FROM_ROOT[step]) for step in INTERVALS[chord.quality])
    return dict(zip(chord.pitch_classes, places, strict=True))


def spelt(pitch: int, key: Key, chord: Symbol | None, following: Sequence[int] = ()) -> int:
    """A note's spelling: by the scale, or its chord, or the semitone by which it moves on."""
    place = in_key(pitch, key)
    if key.fifths - 1 <= place <= key.fifths + 5:
        return place
    if key.mode == "minor" and (place - key.fifths) % 12 == _LEADING_NOTE:
        return key.fifths + _LEADING_NOTE
    if chord is not None and pitch % 12 in chord.pitch_classes:
        return chord_tones(chord, key)[pitch % 12]
    if pitch + 1 in following and place + 12 <= min(key.fifths + 10, 10):
        return place + 12
    if pitch - 1 in following and place - 12 >= max(key.fifths - 4, _G_FLAT):
        return place - 12
    return place


def key_of_notes(pitches: Ints, heard: Key | None = None) -> Key:
    """The major key with fewest accidentals. A `heard` one may take more, on one note in twelve."""
    counts, usual = np.bincount(pitches * 7 % 12, minlength=12), heard.fifths if heard else 0
    if heard and heard.mode == "minor":  # Its leading note takes an accidental in any signature.
        counts[(usual + _LEADING_NOTE) % 12] = 0

    def fit(fifths: int) -> int:
        return int(counts[np.arange(fifths - 1, fifths + 6) % 12].sum())

    best = max(range(-5, 7), key=lambda fifths: (fit(fifths), -abs(fifths - usual)))
    if heard and fit(best) - fit(usual) <= len(pitches) / 12:
        return heard
    return Key(0.0, 0.0, 7 * best % 12, "major")


def _plain(place: int) -> int:
    return place + 12 * ((place < _FLATTEST) - (place > _SHARPEST))
