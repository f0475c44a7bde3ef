"""Lays a result out as a score, in plain data. Times are steps, of which a beat has `STEPS`."""

from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from earwitness.exports.grid import Grid
from earwitness.exports.performance import beat_grid
from earwitness.exports.quantising import STEPS, played_beats, snap
from earwitness.exports.titles import title_of
from earwitness.notation.clefs import BASS, TREBLE, Clef, clefs_by_bar, usual_clefs
from earwitness.notation.hands import right_hand
from earwitness.notation.markings import Ruler, chord_symbols, key_signatures, tempo_marks
from earwitness.notation.voices import Voices, passed_over, voices_of
from knowledge_sources.harmony.symbols import Symbol
from knowledge_sources.units import Floats, Ints
from knowledge_sources.vocabulary import Chord, Key, Metre, Part

if TYPE_CHECKING:
    from earwitness.result import Transcription

_TOO_LOW_FOR_GUITAR, _TOO_HIGH_FOR_GUITAR = 37, 86
_HIGH_FOR_CHORDS = 78


class Staff(NamedTuple):
    """One staff's voices, and its clef in each bar."""

    voices: Voices
    clefs: list[Clef]


class Player(NamedTuple):
    """A part, on one staff or two."""

    name: str
    program: int
    staves: list[Staff]


class Score(NamedTuple):
    """Bar n lies between `lines` n and n + 1, and has `metres` n beats, or fewer in a pickup.

    `keys` has one for each bar. `chords` and `tempos` are by the step at which they begin.
    """

    title: str
    lines: list[int]
    metres: list[int]
    compound: bool
    keys: list[Key]
    chords: dict[int, Symbol | None]
    tempos: dict[int, int]
    players: list[Player]

    def quarters(self, steps: int) -> Fraction:
        """Steps as quarter notes. A `compound` beat is a dotted one."""
        return Fraction(steps * (3 if self.compound else 2), 2 * STEPS)


def score_of(result: "Transcription") -> Score:
    """The score of a result's notes, on its beats."""
    notes, grid = result.notes, beat_grid(result.board)
    onsets, offsets = np.array([(n.onset, n.offset) for n in notes]).reshape(-1, 2).T
    pitches, names = np.array([n.pitch for n in notes], int), np.array([n.part for n in notes])
    beats = played_beats(grid, onsets, offsets.max(initial=0.0))
    parts = {part.name: part for part in result.parts}
    played = {name: np.flatnonzero(names == name) for name in dict.fromkeys([*parts, *names])}
    staves = [
        (name, rows, clefs, snap(onsets[rows], offsets[rows], beats))
        for name, own in played.items()
        if len(own)
        for rows, clefs in _staves(parts.get(name), own, onsets, offsets, pitches, beats)
    ]
    starts = np.zeros(len(notes), int)
    for _, rows, _, snapped in staves:
        starts[rows] = snapped.start
    # The last chord's ring is not worth more than a beat of a new bar.
    last = max((int(snapped.end.max(initial=0)) - STEPS for *_, snapped in staves), default=0)
    first = int(starts.min()) if len(notes) else STEPS
    last = max(last, int(starts.max(initial=first)) + 1)
    in_threes = any(snapped.divisions[first // STEPS] % 3 == 0 for *_, snapped in staves)
    offbeat = np.unique(starts[starts % STEPS > 0])
    lilting = len(offbeat) > 0 and np.mean(offbeat % 3 > 0) > 0.7
    lines, metres = _bar_lines(grid, first, last, STEPS if in_threes or lilting else STEPS // 2)
    bars = np.searchsorted(lines, starts, "right") - 1

    players: dict[str, Player] = {}
    for name, rows, clefs, snapped in staves:
        part = parts.get(name)
        single = bool(part and part.line)
        graces = passed_over(snapped.start, onsets[rows], offsets[rows], pitches[rows]) & single
        voices = voices_of(snapped, pitches[rows], graces, lines, single=single)
        staff = Staff(voices, clefs_by_bar(bars[rows], pitches[rows], len(metres), clefs))
        player = Player(str(name) or "notes", part.program if part else 0, [])
        players.setdefault(name, player).staves.append(staff)
    silent = Player("notes", 0, [Staff(Voices([], [], {}, {}), [TREBLE] * len(metres))])

    ruler = Ruler(beats, lines)
    chords = chord_symbols(result.board.query(Chord), ruler)
    tempos = tempo_marks(result.board.query(Metre), ruler)
    keys = key_signatures(result.keys, ruler, bars, pitches)
    compound = lilting and len(offbeat) >= len(metres)
    about = title_of(result.board), lines, metres, bool(compound), keys, chords, tempos
    return Score(*about, list(players.values()) or [silent])


def _staves(
    part: Part | None, rows: Ints, onsets: Floats, offsets: Floats, pitches: Ints, beats: Floats
) -> Iterator[tuple[Ints, tuple[Clef, ...]]]:
    """The rows on each of a part's staves, and its clefs. What needs two staves gets them."""
    family, program = (part.family, part.program) if part else ("", 0)
    low, high = np.percentile(pitches[rows], (2, 98))
    if family == "guitar":
        wide = low <= _TOO_LOW_FOR_GUITAR or high >= _TOO_HIGH_FOR_GUITAR
        # Chords that high over a bass are a harp's or a keyboard's, whatever they sound like.
        chordal = np.mean(np.diff(onsets[rows], append=np.inf) < 0.04) > 0.25
        wide |= chordal and low < 53 and high >= _HIGH_FOR_CHORDS
    else:
        wide = not (part and part.line) and low < 53 and high > 67
    if family != "piano" and not wide:
        yield rows, usual_clefs(family, program, pitches[rows])
        return
    steps = snap(onsets[rows], offsets[rows], beats).start
    together = np.interp(steps / STEPS, np.arange(len(beats)), beats)
    right = right_hand(together, pitches[rows])
    yield rows[right], (TREBLE, BASS)
    yield rows[~right], (BASS, TREBLE)


def _bar_lines(grid: Grid, first: int, last: int, upbeat: int) -> tuple[list[int], list[int]]:
    """The bar lines around two steps, and each bar's beats.

    Silence before a pickup is left out, in whole beats, or before a short one in `upbeat` steps.
    """
    whole = [bar for bar in grid.bars if bar.length >= 1]
    if len(whole) > 1 and whole[0].length < whole[1].length:
        del whole[0]
    lines = [round(bar.start - grid.lead + 1) * STEPS for bar in whole]
    while lines[0] > first:
        lines.insert(0, lines[0] - round(whole[0].length) * STEPS)
    while lines[-1] < last:
        lines.append(lines[-1] + round(whole[-1].length) * STEPS)
    lines = lines[bisect_right(lines, first) - 1 : bisect_right(lines, last - 1) + 1]
    # An odd beat reads better as part of the bar before it.
    odd = {a for a, b in pairwise(lines[1:]) if b - a == STEPS}
    lines = [line for line in lines if line not in odd]
    metres = (np.diff(lines) // STEPS).tolist()
    if len(metres) > 1:
        upbeat = upbeat if lines[1] - first <= 2 * STEPS else STEPS
        lines[0] = first // upbeat * upbeat
        metres[0] = metres[1] if lines[1] - lines[0] < metres[1] * STEPS else metres[0]
    return lines, metres
