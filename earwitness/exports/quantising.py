"""Snaps notes to a grid. Each beat takes the simplest division that fits what is played in it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from earwitness.exports.grid import Grid
from knowledge_sources.paths import steadiest_path
from knowledge_sources.units import Bools, Floats, Ints

if TYPE_CHECKING:
    from earwitness.result import TranscribedNote

STEPS = 24
"""The steps in a beat, of which every division takes a whole number."""
_COSTS = {2: 0.0, 4: 2.6, 8: 7.5, 3: 2.2, 6: 5.0}  # What a beat pays to be divided so finely.
_CHANGE = 2.2  # What it costs to go between twos and threes.
_SYNCOPE = 1.6  # What a chord pays for a fine division that leads to nothing.
_MERGE = 3.0  # What it costs to give one place to two chords.
_SPREAD = 0.022, 0.1  # Seconds by which players miss the grid: at least, and at most.
_FINEST = 0.06  # Seconds. Notes that are closer than this are a chord.
_NEAR = 0.075  # Seconds within which notes show where a beat really fell.


class Snapped(NamedTuple):
    """Notes' `start` and `end` in `STEPS` from the first beat, and each beat's division."""

    start: Ints
    end: Ints
    divisions: Ints


def played_beats(grid: Grid, onsets: Floats, until: float) -> Floats:
    """The grid's beats to past `until`, each moved to the notes that were played on it.

    They begin one beat before the grid's first, which leaves room for an upbeat.
    """
    count = int(grid.position(until)) + 4
    beats = grid.seconds(grid.lead - 1 + np.arange(count))
    nearest = np.rint(grid.position(onsets) - grid.lead + 1).astype(int)
    late = onsets - beats[nearest]
    reach = np.minimum(_NEAR, np.gradient(beats) / 6)[nearest]
    weight = np.exp(-4 * (late / reach) ** 2) * (np.abs(late) < reach)
    moved = np.bincount(nearest, weight * late, count) / (
        np.bincount(nearest, weight, count) + 1e-3
    )
    return np.asarray(beats + moved)


def snap(onsets: Floats, offsets: Floats, beats: Floats) -> Snapped:
    """One player's notes on the `beats`. No note is left without length."""
    starts, ends = (np.interp(each, beats, np.arange(len(beats))) for each in (onsets, offsets))
    divisions = _divisions(starts, np.append(np.diff(beats), 1.0))

    def nearest(positions: Floats) -> Ints:
        step = STEPS // divisions[positions.astype(int)]
        return np.asarray(np.rint(positions * STEPS / step).astype(int) * step)

    start = nearest(starts)
    shortest = STEPS // divisions[start // STEPS]
    return Snapped(start, np.maximum(nearest(ends), start + shortest), divisions)


def _divisions(starts: Floats, periods: Floats) -> Ints:
    starts = np.sort(starts)
    beat = starts.astype(int)
    apart = np.diff(starts, prepend=-np.inf) * periods[beat] > _FINEST
    chord = np.cumsum(apart) - 1
    share = 1 / np.bincount(chord)[chord]  # A chord is one piece of evidence.
    costs, spread = [], _spread(starts[apart], periods[beat[apart]])[chord]
    for division, cost in _COSTS.items():
        slot = np.rint(starts * division)
        missed = (starts - slot / division) * periods[beat] / spread
        merged = apart & (np.diff(slot, prepend=-1) == 0)
        stranded = _stranded(slot[apart].astype(int) * (STEPS // division))[chord]
        each = share * (missed**2 / 2 + _SYNCOPE * stranded) + _MERGE * merged
        misfit = np.bincount(beat, each, len(periods))
        crowded = (periods / division < _FINEST) & (division > 2)
        costs.append(np.where(crowded, np.inf, misfit + cost))
    choices, table = np.array(list(_COSTS)), np.array(costs).T
    triple = choices % 3 == 0
    # Triplets come in runs, so beats with notes between them first agree on twos or threes.
    busy = np.flatnonzero(table[:, 0] > _COSTS[3] / 2)
    best = np.stack([table[busy][:, side].min(axis=1) for side in (~triple, triple)], axis=1)
    best[:1, 1] += _CHANGE
    threes = np.zeros(len(periods), bool)
    threes[busy] = steadiest_path(-best, _CHANGE)
    return np.asarray(choices[np.where(triple == threes[:, None], table, np.inf).argmin(axis=1)])


def _stranded(steps: Ints) -> Bools:
    """Which chords are on a fine division, with nothing on the next one."""
    size = np.gcd(steps, STEPS)
    return np.asarray((size < STEPS // 2) & (np.diff(steps, append=steps[-1:]) > size))


def _spread(chords: Floats, periods: Floats) -> Floats:
    """How far each chord may be off the grid: further in slow passages, if the playing is loose."""
    if not len(chords):
        return chords
    astray = np.min([np.abs(chords - np.rint(chords * n) / n) for n in (3, 4)], axis=0) * periods
    waits = np.diff(chords, prepend=-np.inf, append=np.inf)
    room = np.minimum(waits[:-1], waits[1:]) * periods
    return np.asarray(np.clip(np.minimum(room / 3, 2 * np.percentile(astray, 80)), *_SPREAD))


def quantised(notes: Sequence["TranscribedNote"], grid: Grid) -> list["TranscribedNote"]:
    """The same notes, by onset and then pitch, with their times on the grid."""
    if not notes:
        return []
    onsets, offsets = np.array([(note.onset, note.offset) for note in notes]).T
    beats, parts = played_beats(grid, onsets, offsets.max()), np.array([n.part for n in notes])
    for part in set(parts.tolist()):
        own = parts == part
        start, end, _ = snap(onsets[own], offsets[own], beats)
        positions = grid.lead - 1 + np.array([start, end]) / STEPS
        onsets[own], offsets[own] = grid.seconds(positions - np.minimum(positions[0], 0))
    moved = zip(notes, onsets.tolist(), offsets.tolist(), strict=True)
    placed = (note._replace(onset=onset, offset=offset) for note, onset, offset in moved)
    return sorted(placed, key=lambda note: (note.onset, note.pitch))
