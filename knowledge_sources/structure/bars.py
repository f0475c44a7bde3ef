"""Rules bar lines through the beats, mending the slips that would hide a repeat."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from blackboard import Claim, Decline, Window, knowledge_source
from knowledge_sources.units import Floats, Ints
from knowledge_sources.vocabulary import Bar, Beat

MOST_BARS = 6000
"""Every bar is compared with every other, so memory grows with the square of their number."""
_ALIKE = 0.04  # Bars are of one length if they differ by less than this share.
_COMMON = 0.15  # The share of a piece that a length of bar must fill to be its true one.
_REACH = 80  # Downbeats that one stretch of even bars may pass over.
# What an irregularity costs, in downbeats that must agree with it afterwards.
_ODD_BAR, _SLIP, _OFFBEAT = 2.5, 12.0, 40.0


def usual_bars(lengths: Floats, beats: Ints) -> tuple[Floats, Ints]:
    """The seconds and the beats that are usual around each tracked bar.

    Where the tracker counts half bars, as it does at double tempo, they are taken in pairs.
    """
    doubles = np.abs(np.log(lengths / (2 * lengths[:, None]))) < _ALIKE
    halved = doubles @ lengths >= _COMMON * lengths.sum()
    beats = np.where(halved, beats[doubles.argmax(axis=1)], beats)
    near, counts = (
        sliding_window_view(np.pad(each, 6, "symmetric"), 13)
        for each in (lengths * (1 + halved), beats)
    )
    alike = np.abs(np.log(near / np.median(near, axis=1, keepdims=True))) < _ALIKE
    return (near * alike).sum(axis=1) / alike.sum(axis=1), np.median(counts, axis=1).astype(int)


def bar_lines(times: Floats, numbers: Ints, belief: Floats) -> tuple[Floats, Ints]:
    """The edges of the bars, and the beats in each, from beats with at least two downbeats.

    It keeps the best chain of downbeats, and fills between them with even bars. The steadier the
    piece, the less a downbeat may stray before it counts as a slip.
    """
    rows = np.flatnonzero(numbers == 1)
    downbeats = times[rows]
    usual, beats = usual_bars(np.diff(downbeats), np.diff(rows))
    wobble = np.median(np.abs(np.diff(downbeats, 2)) / usual[1:]) if len(rows) > 2 else 1.0
    total, before = belief[rows].astype(float), np.full(len(rows), -1)
    for at in range(1, len(rows)):
        earlier = np.arange(max(at - _REACH, 0), at)
        bars = (downbeats[at] - downbeats[earlier]) / usual[earlier]
        cost = _irregularity(bars, beats[earlier], max(0.008, 1.5 * wobble) + 0.0002 * bars)
        # Starting late is a slip too, or a piece's opening would count for nothing.
        if (gains := total[earlier] - cost).max() > -_SLIP:
            before[at] = earlier[gains.argmax()]
        total[at] += max(gains.max(), -_SLIP)
    chain = [int(total.argmax())]
    while before[chain[-1]] >= 0:
        chain.append(before[chain[-1]])
    chain.reverse()

    own = np.minimum(chain, len(usual) - 1)
    lines = [_even(downbeats[a], downbeats[b], usual[a]) for a, b in pairwise(chain)]
    step = usual[own[-1]] / beats[own[-1]]
    opening = -_even(-downbeats[chain[0]], -times[0], usual[own[0]])[::-1]
    closing = _even(downbeats[chain[-1]], times[-1] + step, usual[own[-1]])
    edges = np.concatenate([times[:1], opening, *lines, closing, times[-1:] + step])
    edges = np.unique(np.round(edges, 3))
    if len(edges) > 2 and edges[-1] - edges[-2] < 0.6 * usual[own[-1]]:  # It is only an ending.
        edges = edges[:-1]
    nearest = np.clip(downbeats.searchsorted(edges[:-1], "right") - 1, 0, len(usual) - 1)
    counted = np.diff(edges) / usual[nearest] * beats[nearest]
    return edges, np.maximum(np.rint(counted), 1).astype(int)


def _irregularity(bars: Floats, beats: Ints, leeway: Floats) -> Floats:
    """The cost of going so many `bars` from one downbeat to the next that is kept."""
    off_bar = np.abs(bars - np.maximum(np.rint(bars), 1))
    off_beat = np.abs(bars - np.rint(bars * beats) / beats)
    # A tracker that follows syncopation lands half a beat out, which a band hardly ever does.
    slip = np.where(np.abs(off_beat - 0.5 / beats) < 3 * leeway, _OFFBEAT, _SLIP)
    fitting = np.minimum((off_bar / leeway) ** 2 / 2, _ODD_BAR + (off_beat / leeway) ** 2 / 2)
    return np.asarray(np.minimum(fitting, slip))


def _even(start: float, end: float, length: float) -> Floats:
    """The starts of bars of about `length` between two times. What is over makes a short bar."""
    bars = (end - start) / length
    if abs(bars - round(bars)) < 0.19 and round(bars):
        return np.linspace(start, end, round(bars), endpoint=False)
    return np.arange(start, end, length)


@knowledge_source(essential=True)
def bars(beats: Window[Beat], *, least_pulse: float = 0.4) -> Iterator[Claim[Bar]]:
    """Rules bar lines through the beats, and keeps them even where the tracker slipped."""
    edges, counts = bar_lines(beats.start, beats.number, beats.belief)
    rows = beats.start.searchsorted(edges - 0.05).tolist()
    for at, (start, end) in enumerate(pairwise(edges.tolist())):
        own = beats[rows[at] : rows[at + 1]]
        belief = round(float((own or beats).belief.mean()), 2)
        yield Claim(
            Bar(start, end, at + 1, int(counts[at])), because=own or beats[:1], belief=belief
        )


@bars.precondition
def _has_pulse(beats: Window[Beat], least_pulse: float) -> float | Decline:
    if (count := (beats.number == 1).sum()) < 2:
        return Decline("there is not one whole bar of beats")
    if count > MOST_BARS:
        return Decline(f"it has {count} bars, and the limit is {MOST_BARS}")
    if (pulse := np.quantile(beats.belief, 0.75)) < least_pulse:
        return Decline(f"no steady pulse was heard: belief {pulse:.2f}, under {least_pulse:.2f}")
    return 0.05
