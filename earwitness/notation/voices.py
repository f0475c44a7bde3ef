"""Sorts one staff's notes into chords, in a main voice and a voice of held notes."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from earwitness.exports.quantising import STEPS, Snapped
from knowledge_sources.units import Ints

_LEAST_HELD = 1.5 * STEPS


class Stack(NamedTuple):
    """Pitches that are written on one stem, from step `start` to step `end`."""

    start: int
    end: int
    pitches: tuple[int, ...]


class Voices(NamedTuple):
    """`held` notes stay within a bar. `sides` is 1 for a bar where they are above, -1 for below."""

    main: list[Stack]
    held: list[Stack]
    sides: dict[int, int]


def voices_of(notes: Snapped, pitches: Ints, lines: Sequence[int], *, single: bool) -> Voices:
    """A staff's voices, between bar `lines`. A `single` line has no held notes.

    Notes that start together are a chord, which lasts until the next, as a pedalled note is
    written. Only an outer note that sounds on above or below moving ones keeps its length.
    """
    chords: dict[int, dict[int, int]] = {}  # Start, pitch and end.
    for start, pitch, end in sorted(np.column_stack([notes.start, pitches, notes.end]).tolist()):
        chords.setdefault(start, {})[pitch] = end
    held, sides = [], {}
    bars = groupby([] if single else list(chords), lambda start: bisect_right(lines, start) - 1)
    for bar, starts in bars:
        own = {start: chords[start] for start in starts}
        found = {side: _held(own, side, lines[bar + 1], notes.divisions) for side in (-1, 1)}
        side = max(found, key=lambda side: sum(each.end - each.start for each in found[side]))
        for each in found[side]:
            held.append(each)
            sides[bar] = side
            for pitch in each.pitches:
                del chords[each.start][pitch]

    main = []
    for start, following in pairwise([*chords, lines[-1]]):
        if not (ends := sorted(chords[start].values())):
            continue
        limit = min(following, lines[min(bisect_right(lines, start), len(lines) - 1)])
        end = _tidied(start, min(ends[len(ends) // 2], following), limit, following)
        main.append(Stack(start, _on_division(end, notes.divisions), tuple(chords[start])))
    return Voices(main, held, sides)


def _held(chords: dict[int, dict[int, int]], side: int, line: int, divisions: Ints) -> list[Stack]:
    """A bar's notes that start on a beat and stay to one side while two others go by."""
    held, free = [], 0
    for start, chord in chords.items():
        outer = max(chord, key=lambda pitch: side * pitch)
        later = [at for at in chords if at > start]
        crossing = (at for at in later if any(side * (p - outer) > -3 for p in chords[at]))
        limit = next(crossing, line)
        heard = min(chord[outer], limit)
        passing = sum(at + STEPS // 2 <= heard for at in later)
        if start >= free and not start % STEPS and heard - start >= _LEAST_HELD and passing >= 2:
            free = _on_division(_tidied(start, heard, limit, limit), divisions)
            held.append(Stack(start, free, (outer,)))
    return held


def _tidied(start: int, end: int, limit: int, following: int) -> int:
    """Where to write that a note ends: no rest shorter than a breath, and no tie to a scrap.

    `following` is the next note's start, and `limit` that or the bar line, whichever is sooner.
    """
    length = end - start
    if following - end <= max(STEPS // 4, length // 3) or following - start <= STEPS // 2:
        return following
    if end <= limit and (limit - end <= max(STEPS // 4, length // 2) or limit - start <= STEPS):
        return limit
    beat = (start // STEPS + 1) * STEPS
    if end <= beat:
        return beat
    return min((end + STEPS // 2 - 1) // STEPS * STEPS, following)


def _on_division(step: int, divisions: Ints) -> int:
    size = STEPS // int(divisions[min(step // STEPS, len(divisions) - 1)])
    return -(-step // size) * size
