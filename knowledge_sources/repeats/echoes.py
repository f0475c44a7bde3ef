"""Measures which bars repeat which, in the pitch map and in the chroma.

A `Repeat` rests on notes and chords, so it cannot vouch for them. An `Echo` rests on neither.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from blackboard import Claims, Decline, Links, Window, knowledge_source
from blackboard.intervals import Sweep
from knowledge_sources.harmony.chroma import CHROMA_RATE
from knowledge_sources.harmony.timeline import joined
from knowledge_sources.repeats.likeness import REGISTERS, bar_likeness, carried
from knowledge_sources.structure.rolls import edges_of, mean_roll, pitch_frames, step_times
from knowledge_sources.units import Bools, Floats, Ints
from knowledge_sources.vocabulary import Bar, Chroma, Echo, PitchMap

HARMONY = "harmony"
_LEAST = 0.5  # The likeness that an echo needs.
_MOST = 8  # Echoes of each kind for one bar.
_BLOCK = 256  # Bars at a time, so that memory does not grow with their square.


class Places(NamedTuple):
    """Where moments are repeated: a row for each `moment` and each `echo` of its bar."""

    moment: Ints
    echo: Window[Echo]
    time: Floats
    trust: Floats

    def only(self, kept: Bools) -> "Places":
        return Places(self.moment[kept], self.echo[kept], self.time[kept], self.trust[kept])


def places(times: Floats, echoes: Window[Echo], *, early: float = 0.0) -> Places:
    """Where each time falls in the repeats of its bar, and how much each counts, from 0 to 1."""
    moment, rows = Sweep(times + early, times + early + 1e-6, echoes.start, echoes.end).pairs()
    own = echoes[rows]
    ours, theirs = np.array([[own.start, own.end], [own.other_start, own.other_end]])
    there = carried(times[moment], ours, theirs)
    return Places(moment, own, there, (own.likeness - _LEAST) / (1 - _LEAST))


def _echoes(
    what: str, roll: Floats, bars: Window[Bar], tiles: Window[Any], **context: Any
) -> Iterator[Claims[Echo]]:
    for first in range(0, len(bars), _BLOCK):
        alike, shifts = bar_likeness(roll, edges_of(bars), np.s_[first : first + _BLOCK], **context)
        alike = alike.astype(float).round(2)
        closest = np.argsort(-alike, axis=1, kind="stable")[:, :_MOST]
        row, rank = np.nonzero(np.take_along_axis(alike, closest, axis=1) > _LEAST)
        other = closest[row, rank]
        ours, theirs = bars[first + row], bars[other]
        heard = (each.pairs(tiles) for each in (ours, theirs))
        yield Claims(
            Echo,
            start=ours.start,
            end=ours.end,
            what=what,
            bar=ours.number,
            other=theirs.number,
            other_start=theirs.start,
            other_end=theirs.end,
            semitones=shifts[row, other],
            likeness=alike[row, other],
            belief=1.0,
            because=(ours, theirs, *(Links(each.left_rows, each.right) for each in heard)),
        )


@knowledge_source
def note_echoes(bars: Window[Bar], maps: Window[PitchMap]) -> Iterator[Claims[Echo]]:
    """Measures which bars have the same pitches in the same rhythm, in each of three registers."""
    if len(maps):
        frames, own = pitch_frames(maps, edges_of(bars))
        roll = mean_roll(frames, edges_of(bars))
        for register in REGISTERS:
            yield from _echoes(register.name, register.of(roll), bars, own)


@knowledge_source
def harmony_echoes(bars: Window[Bar], chroma: Window[Chroma]) -> Iterator[Claims[Echo]]:
    """Measures which bars have the same harmony, in them and around them."""
    if len(chroma):
        frames = joined(chroma.start, chroma.learned, CHROMA_RATE)
        middles = step_times(edges_of(bars), 16)[1::2] * CHROMA_RATE
        roll = frames[np.minimum(middles.astype(int), len(frames) - 1)]
        roll -= roll.mean(axis=-1, keepdims=True)
        # One bar's chord is in many places, so the passage around it counts for more.
        yield from _echoes(
            HARMONY, roll.reshape(len(bars), 8, -1, 12), bars, chroma, reach=2, sway=0.3
        )


@note_echoes.precondition
@harmony_echoes.precondition
def _in_bars(bars: Window[Bar]) -> float | Decline:
    return 0.05 if len(bars) > 1 else Decline("there are no bars to compare")
