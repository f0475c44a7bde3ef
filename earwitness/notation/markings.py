"""What a score says beside its notes: chord symbols, tempos and key signatures."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from blackboard import Window
from earwitness.exports.quantising import STEPS
from earwitness.notation.spelling import key_of_notes
from knowledge_sources.harmony.symbols import Symbol
from knowledge_sources.units import Floats, Ints
from knowledge_sources.vocabulary import Chord, Key, Metre

_BELIEVED = 0.4  # A chord with less belief gets no symbol.
_SHORTEST_KEY = 8  # Bars. A shorter visit to a key is written with accidentals.
_NEW_TEMPO = 0.12  # A smaller change is rubato.


class Ruler(NamedTuple):
    """The seconds of a score's `beats`, and the steps of its bar `lines`."""

    beats: Floats
    lines: list[int]

    def step(self, seconds: float) -> float:
        """A time in steps."""
        return float(np.interp(seconds, self.beats, np.arange(len(self.beats)))) * STEPS

    def bar(self, seconds: float) -> int:
        """The number of the bar line that is nearest to a time."""
        return int(np.abs(np.array(self.lines) - self.step(seconds)).argmin())


def chord_symbols(heard: Window[Chord], ruler: Ruler) -> dict[int, Symbol | None]:
    """The chords by the step of their nearest beat, with None for one that is in doubt."""
    chords: dict[int, Symbol | None] = {}
    for chord, belief in zip(heard, heard.belief.tolist(), strict=True):
        beats = (round(ruler.step(at) / STEPS) for at in (chord.start, chord.end))
        start, end = (max(beat * STEPS, ruler.lines[0]) for beat in beats)
        if start < min(end, ruler.lines[-1]):
            chords[start] = Symbol.parse(chord.label) if belief >= _BELIEVED else None
    return chords


def tempo_marks(metres: Iterable[Metre], ruler: Ruler) -> dict[int, int]:
    """The first tempo and each real change, by the step of its bar line."""
    tempos = {ruler.lines[0]: round(60 / float(np.median(np.diff(ruler.beats))))}
    for number, metre in enumerate(metres):
        changed = abs(np.log(metre.tempo / next(reversed(tempos.values())))) > _NEW_TEMPO
        if changed or not number:
            tempos[ruler.lines[ruler.bar(metre.start) if number else 0]] = round(metre.tempo)
    return tempos


def key_signatures(found: Iterable[Key], ruler: Ruler, bars: Ints, pitches: Ints) -> list[Key]:
    """Each bar's key, given those that were heard, and each note's bar and pitch."""
    heard, count = {ruler.bar(key.start): key for key in found}, len(ruler.lines) - 1
    starts = sorted(start for start in heard if start < count)
    lengths = dict(zip(starts, np.diff([*starts, count]).tolist(), strict=True))
    lasting = [
        start for start in starts if lengths[start] >= min(_SHORTEST_KEY, max(lengths.values()))
    ]
    chosen: list[Key | None] = [heard[start] for start in lasting] or [None]
    keys: list[Key] = []
    for key, stop in zip(chosen, [*lasting[1:], count], strict=True):
        own = pitches[(bars >= len(keys)) & (bars < stop)]
        keys += [key_of_notes(own, key)] * (stop - len(keys))
    return keys
