"""Finds the partials that make up a note's harmonic series."""

from typing import Any, NamedTuple

import numpy as np

from blackboard import Links, Window
from blackboard.intervals import Sweep
from knowledge_sources.units import Bools, Floats, Ints, hertz
from knowledge_sources.vocabulary import Partial, Tuning

MARGIN = 0.3
"""How far beyond its tile an expert looks for a note's partials."""
HARMONICS = np.arange(1, 9)
IMPORTANCE = HARMONICS**-0.5 / (HARMONICS**-0.5).sum()
"""Each harmonic's share of a whole series. Low ones count for more."""
STIFFNESSES = np.array([0.0, 3e-4, 1e-3, 3e-3])
"""Harmonic h of a stiff string is sharp by the factor sqrt((1 + B h^2) / (1 + B))."""

_STRETCH = 600 * np.log2((1 + STIFFNESSES[:, None] * HARMONICS**2) / (1 + STIFFNESSES[:, None]))


class Series(NamedTuple):
    """For each note and harmonic, shaped (notes, harmonics): the row of its partial, or -1.

    `cents` is each partial's distance from where the series, with its `stiffness`, expects it.
    """

    rows: Ints
    cents: Floats
    stiffness: Floats

    @property
    def present(self) -> Bools:
        return self.rows >= 0

    def only(self, notes: Bools) -> "Series":
        """The series of some of the notes."""
        return Series(self.rows[notes], self.cents[notes], self.stiffness[notes])

    def take(self, column: Floats, missing: float = 0.0) -> Floats:
        """A column of the partials, shaped like `rows`."""
        return np.append(column, missing)[self.rows]

    def links(self, partials: Window[Partial], which: Bools | bool = True) -> Links:
        """The partials as evidence for their notes."""
        notes, harmonics = np.nonzero(self.present & which)
        return Links(notes, partials[self.rows[notes, harmonics]])


def find_series(
    notes: tuple[Floats, Floats, Floats],
    partials: tuple[Floats, Floats, Floats],
    *,
    tolerance: float = 45.0,
) -> Series:
    """Match notes to partials. Both are given as start, end and hertz.

    Each harmonic takes the partial within `tolerance` cents that best covers the note's first
    quarter second. Each note takes the stiffness that fits its partials best.
    """
    (start, end, hz), (born, dies, heard) = notes, partials
    start, end = start + 0.02, np.clip(end, start + 0.06, start + 0.25)
    note, partial = Sweep(start, end, born, dies).pairs()
    ratio = heard[partial] / hz[note]
    number = np.rint(ratio - 0.004 * ratio**2).astype(int) - 1  # Midway to the stiffest string.
    near = np.flatnonzero((number >= 0) & (number < len(HARMONICS)))
    note, partial, number = note[near], partial[near], number[near]
    sharp = 1200 * np.log2(ratio[near] / HARMONICS[number])
    possible = (sharp > -tolerance) & (sharp < tolerance + _STRETCH[-1, number])
    note, partial, number, sharp = (each[possible] for each in (note, partial, number, sharp))

    shared = np.minimum(end[note], dies[partial]) - np.maximum(start[note], born[partial])
    cover = shared / (end - start)[note]
    fits = cover * np.maximum(1 - ((sharp - _STRETCH[:, number]) / tolerance) ** 2, 0)
    # A stiffer string must fit clearly better, as it can explain more by chance.
    totals = [np.bincount(note, fit, len(hz)) - 0.15 * rank for rank, fit in enumerate(fits)]
    best = np.argmax(totals, axis=0)
    fit = fits[best[note], np.arange(len(note))]
    order = np.lexsort((partial, fit))
    order = order[fit[order] > 0]

    chosen = np.full((len(hz), len(HARMONICS)), -1)
    np.maximum.at(chosen, (note[order], number[order]), np.arange(len(order)))
    rows = np.append(partial[order], -1)[chosen]
    cents = np.append((sharp - _STRETCH[best[note], number])[order], 0.0)[chosen]
    return Series(rows, cents, STIFFNESSES[best])


def series_of(notes: Window[Any], partials: Window[Partial], tuning: Window[Tuning]) -> Series:
    """`find_series` for a window of anything that has times and a pitch."""
    hz = hertz(notes.pitch + tuning.first().cents / 100)
    return find_series((notes.start, notes.end, hz), (partials.start, partials.end, partials.hz))


def amplitudes(series: Series, level: Floats) -> Floats:
    """Each harmonic's amplitude, from the partials' levels in decibels; 0 where it is missing."""
    return series.take(10 ** (level / 20))
