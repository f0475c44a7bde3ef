"""How a person's corrections bear on the cases before the judge."""

from typing import NamedTuple

import numpy as np

from blackboard import Window
from knowledge_sources.units import Bools, Floats, Ints
from knowledge_sources.vocabulary import Case, Ruling

CERTAIN = 12.0
"""The log-odds of a note that a person vouches for."""
SAME_ONSET = 0.06
"""A ruling covers each note of its pitch that starts within this many seconds of it."""


def governing(notes: tuple[Floats, Ints], rulings: tuple[Floats, Ints, Ints]) -> Ints:
    """For each note (start, pitch), the row of the highest ranked ruling that covers it, or -1.

    Rulings are given as start, pitch and rank.
    """
    (start, pitch), (at, key, rank) = notes, rulings
    found = np.full(len(start), -1)
    for row in np.argsort(rank, kind="stable"):
        found[(pitch == key[row]) & (np.abs(start - at[row]) < SAME_ONSET)] = row
    return found


def last_word(start: Floats, pitch: Ints, rulings: Window[Ruling]) -> Ints:
    """For each note, the row of the latest ruling that covers it, or -1."""
    # Moving a note rejects it and adds another in one correction, and then the adding wins.
    rank = 2 * rulings.number + rulings.played
    return governing((start, pitch), (rulings.start, rulings.pitch, rank))


class Docket(NamedTuple):
    """The cases and the notes that a person added, together in order of start.

    `case` is each one's row among the cases, or -1 if it was added. `ruling` is the row of the
    ruling that has the last word on it, or -1, and `upheld` whether that ruling is what added it.
    """

    start: Floats
    end: Floats
    pitch: Ints
    case: Ints
    ruling: Ints
    upheld: Bools

    @classmethod
    def of(cls, cases: Window[Case], rulings: Window[Ruling]) -> "Docket":
        added = np.flatnonzero(rulings.played)
        start, end, pitch = (
            np.append(cases.column(name), rulings.column(name)[added])
            for name in ("start", "end", "pitch")
        )
        case = np.append(np.arange(len(cases)), np.full(len(added), -1))
        ruling = last_word(start, pitch, rulings)
        upheld = np.append(np.zeros(len(cases), bool), ruling[len(cases) :] == added)
        order = np.argsort(start, kind="stable")
        return cls(
            start[order], end[order], pitch[order], case[order], ruling[order], upheld[order]
        )

    @property
    def overruled(self) -> Bools:
        """Which were rejected by a person, or gave way to a note that a person added."""
        return (self.ruling >= 0) & ~self.upheld

    @property
    def fixed(self) -> Floats:
        """The log-odds that rulings fix, and NaN for the rest."""
        return np.select([self.upheld, self.overruled], [CERTAIN, -CERTAIN], np.nan)

    def spread(self, column: Floats) -> Floats:
        """A column of the cases as one of the docket, with NaN for added notes."""
        return np.append(column, np.nan)[self.case]
