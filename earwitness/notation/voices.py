"""Sorts one staff's notes into chords, in a main voice and a voice of held notes."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from earwitness.exports.quantising import STEPS, Snapped
from knowledge_sources.units import Bools, Floats, Ints

_LEAST_HELD = 1.5 * STEPS
_LONGEST_BREATH = 3 * STEPS // 4


class Stack(NamedTuple):
    """Pitches that are written on one stem, from step `start` to step `end`."""

    start: int
    end: int
    pitches: tuple[int, ...]


class Voices(NamedTuple):
    """`held` notes stay within a bar. `sides` is 1 for a bar where they are above, -1 for below.

    `graces` has the pitches that lead into the main voice at some steps.
    """

    main: list[Stack]
    held: list[Stack]
    sides: dict[int, int]
    graces: dict[int, list[int]]


def passed_over(starts: Ints, onsets: Floats, offsets: Floats, pitches: Ints) -> Bools:
    """Which of a line's notes gave way or slid to the next, and yet were snapped to its step."""
    onwards = (offsets[:-1] - onsets[1:] < np.diff(onsets)) | (np.abs(np.diff(pitches)) <= 2)
    return np.append((starts[:-1] == starts[1:]) & onwards, False)[: len(starts)]


def voices_of(
    notes: Snapped, pitches: Ints, passed: Bools, lines: Sequence[int], *, single: bool
) -> Voices:
    """A staff's voices, between bar `lines`. Notes that are `passed` become grace notes.

    Notes that start together are a chord, which lasts until the next, as a pedalled note is
    written. Only an outer note that sounds on above or below moving ones keeps its length,
    and none does in a `single` line.
    """
    chords: dict[int, dict[int, int]] = {}  # Start, pitch and end.
    graces: dict[int, list[int]] = {}
    rows = np.column_stack([notes.start, pitches, notes.end])
    for start, pitch, end in sorted(rows[~passed].tolist()):
        chords.setdefault(start, {})[pitch] = end
    for start, pitch, _ in rows[passed].tolist():
        graces.setdefault(start, []).append(pitch)
    held, sides = [], {}
    bars = groupby([] if single else list(chords), lambda start: bisect_right(lines, start) - 1)
    for bar, starts in bars:
        own = {start: chords[start] for start in starts}
        found = {side: _held(own, side, lines[bar + 1]) for side in (-1, 1)}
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
    return Voices(main, held, sides, graces)


def _held(chords: dict[int, dict[int, int]], side: int, line: int) -> list[Stack]:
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
            free = _tidied(start, heard, limit, limit)
            free = free if free % (STEPS // 2) == 0 else free // STEPS * STEPS
            held.append(Stack(start, free, (outer,)))
    return held


def _tidied(start: int, end: int, limit: int, following: int) -> int:
    """Where to write that a note ends: no rest shorter than a breath, and no tie to a scrap.

    `following` is the next note's start, and `limit` that or the bar line, whichever is sooner.
    """
    third, half = (min(max(STEPS // 4, (end - start) // n), _LONGEST_BREATH) for n in (3, 2))
    if following - end <= third or following - start <= STEPS // 2:
        return following
    if end <= limit and (limit - end <= half or limit - start <= STEPS):
        return limit
    beat = (start // STEPS + 1) * STEPS
    if end <= beat:
        return beat
    return min((end + STEPS // 2 - 1) // STEPS * STEPS, following)


def _on_division(step: int, divisions: Ints) -> int:
    size = STEPS // int(divisions[min(step // STEPS, len(divisions) - 1)])
    return -(-step // size) * size
