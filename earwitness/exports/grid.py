"""Musical time: the bars and tempos that carry seconds to beats, and back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from knowledge_sources.units import Floats

SLACK = 0.015
"""The seconds by which a beat may move, so that the tracker's jitter is not written as tempo."""
_AT_ONCE = 0.035  # A first beat that comes within these seconds is put at time 0.
_GAP = 1.6  # A wait of this many beats is a silence, through which the count carries on.
_SLOWEST = 2.4  # Seconds. A longer beat would make MIDI's ticks too coarse.


class Bar(NamedTuple):
    """A bar that is `length` beats long, from beat `start`. A beat is a quarter note."""

    start: float
    length: float


class Grid(NamedTuple):
    """From each of the `positions`, in beats, and `times`, a beat lasts one of the `periods`.

    Position 0 is time 0. Periods are whole microseconds, as MIDI stores them, and the times follow
    from them, so rounding never adds up. The last period and the last bar's length go on for ever.
    """

    positions: Floats
    times: Floats
    periods: Floats
    bars: list[Bar]

    def position(self, seconds: ArrayLike) -> Floats:
        """Times as beats."""
        row = np.maximum(self.times.searchsorted(at := np.asarray(seconds), "right") - 1, 0)
        return np.asarray(self.positions[row] + (at - self.times[row]) / self.periods[row])

    def seconds(self, position: ArrayLike) -> Floats:
        """Beats as times."""
        row = np.maximum(self.positions.searchsorted(at := np.asarray(position), "right") - 1, 0)
        return np.asarray(self.times[row] + (at - self.positions[row]) * self.periods[row])

    @property
    def lead(self) -> float:
        """The position of the first beat. What comes before it is less than a beat."""
        return self.bars[0].length % 1


STEADY = Grid(np.zeros(1), np.zeros(1), np.array([0.5]), [Bar(0, 4)])
"""The grid where there are no beats to go by: four to a bar at 120 a minute, as MIDI assumes."""


def grid_of(times: Sequence[float], numbers: Sequence[int]) -> Grid:
    """The grid through beats at these `times`, where number 1 is a downbeat."""
    beats = sorted(dict(zip(times, numbers, strict=True)).items())
    if len(beats) < 2:
        return STEADY
    waits = [b - a for (a, _), (b, _) in pairwise(beats)]
    first, period = beats[0][0], min(median(waits[:5]), _SLOWEST)
    # The audio seldom starts on a beat. A scrap of a bar takes up the difference, in
    # sixteenth notes, as some DAWs have no finer time signature.
    lead = max(round(first / period * 4), 1) / 4 if _AT_ONCE < first < 0.75 * period else 0.0
    positions = [lead or float(round(first / period))]
    for row, wait in enumerate(waits):
        usual = min(median(waits[max(row - 3, 0) : row + 4]), _SLOWEST / _GAP)
        positions.append(positions[-1] + (round(wait / usual) if wait > _GAP * usual else 1))

    knots = list(zip(positions, (time for time, _ in beats), strict=True))
    tempos = list(_steadied([knot for knot in knots if knot[0]]))
    downbeats = [at for at, (_, number) in zip(positions, beats, strict=True) if number == 1]
    bars = _bars(lead, downbeats or positions[:1], max(number for _, number in beats))
    starts, moments, periods = np.array(tempos).T
    return Grid(starts, moments, periods, bars)


def _steadied(knots: list[tuple[float, float]]) -> Iterator[tuple[float, float, float]]:
    """The position, time and period of each of a few steady tempos that pass near every knot."""
    position = time = 0.0
    row = 0
    while row < len(knots):
        shortest, longest = 0.0, np.inf
        while row < len(knots):
            beats, seconds = knots[row][0] - position, knots[row][1] - time
            low = max(shortest, (seconds - SLACK) / beats)
            high = min(longest, (seconds + SLACK) / beats)
            if low > high and longest < np.inf:
                break
            shortest, longest, reached = low, high, knots[row][0]
            period = min(max(seconds / beats, low), high)
            row += 1
        period = max(round(period, 6), 1e-3)
        yield position, time, period
        position, time = reached, time + (reached - position) * period


def _bars(lead: float, downbeats: list[float], most: int) -> list[Bar]:
    """A scrap, a pickup, and a bar from each downbeat. A silence is divided into usual bars."""
    lengths = [round(b - a) for a, b in pairwise(downbeats)]
    fitting = [each for each in lengths if each <= most]
    usual = Counter(fitting).most_common(1)[0][0] if fitting else 3 if most == 3 else max(most, 4)
    whole, pickup = divmod(round(downbeats[0] - lead), usual)
    found = [lead, pickup, *[usual] * whole]
    for length in lengths:
        whole, rest = divmod(length, usual)
        found += [length] if length <= most else [*[usual] * whole, rest]
    settled = len(fitting) > 1 and fitting[-2] == fitting[-1]
    found = [*filter(None, found), fitting[-1] if settled else usual]
    starts = np.cumsum([0, *found[:-1]]).tolist()
    return list(map(Bar, starts, found))
