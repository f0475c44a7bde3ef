"""Sorts the notes that were not paired into kinds of error, by the notes around them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from earwitness.evaluation.matching import ONSET_TOLERANCE
from knowledge_sources.units import Bools, Floats, Ints

EXTRA = ("early", "late", "semitone", "split", "octave ghost", "other extra")
"""The kinds of estimated note that is not in the reference, in the order that they are tried."""
MISSED = ("mistimed", "mispitched", "merged", "octave above", "inner voice", "other missed")
"""The same, for true notes that are not in the estimate."""
ENDS = ("too short", "too long")
"""The kinds of note that is right, but for its offset."""
_OVERTONES = (12, 19, 24)  # Semitones.

Row = tuple[float, float, float]


class Fault(NamedTuple):
    """A `note`'s onset, offset and pitch, and the `other` side's note that decides its `kind`."""

    kind: str
    note: Row
    other: Row | None


def faults(
    truth: Floats, notes: Floats, paired: Ints, tolerance: float = ONSET_TOLERANCE
) -> Iterator[Fault]:
    """Each note that is not `paired`, estimated or true, under the first kind that fits it."""
    missed, extra = np.delete(truth, paired[:, 0], 0), np.delete(notes, paired[:, 1], 0)
    reach = 4 * tolerance
    unheard, true = _Index(missed), _Index(truth)
    for row in extra[:, :3].tolist():
        onset, _, pitch = row
        near, sounding = (
            unheard.starting(onset, reach),
            true.sounding(onset, onset + ONSET_TOLERANCE),
        )
        late, off = onset - near[:, 0], np.abs(pitch - near[:, 2])
        above = np.rint(pitch - sounding[:, 2])
        tests = (
            near[(off <= 0.5) & (late < 0)],
            near[(off <= 0.5) & (late > 0)],
            near[(off < 1.5) & (np.abs(late) < reach / 2)],
            sounding[above == 0],
            sounding[_among(above, (-12, *_OVERTONES))],
        )
        yield _first(EXTRA, tests, row)
    unasked, found = _Index(extra), _Index(notes)
    for row in missed[:, :3].tolist():
        onset, _, pitch = row
        near = unasked.starting(onset, reach)
        sounding = found.sounding(onset - 0.1, onset + ONSET_TOLERANCE)
        apart, off = np.abs(onset - near[:, 0]), np.abs(pitch - near[:, 2])
        above = np.rint(pitch - sounding[:, 2])
        tests = (
            near[off <= 0.5],
            near[(off < 1.5) & (apart < reach / 2)],
            sounding[above == 0],
            sounding[_among(above, _OVERTONES)],
            sounding[(above < 0) & (above > 0).any()],
        )
        yield _first(MISSED, tests, row)


def wrong_ends(truth: Floats, notes: Floats, paired: Ints, whole: Ints) -> Iterator[Fault]:
    """The estimated notes that are `paired` by onset, and not among those paired `whole`."""
    for left, right in paired[~np.isin(paired[:, 1], whole[:, 1])].tolist():
        true, note = tuple(truth[left, :3].tolist()), tuple(notes[right, :3].tolist())
        yield Fault(ENDS[note[1] > true[1]], note, true)


def _among(values: Floats, choices: Sequence[int]) -> Bools:
    return np.asarray((values[:, None] == choices).any(axis=1))


def _first(kinds: Sequence[str], tests: Sequence[Floats], row: list[float]) -> Fault:
    note = row[0], row[1], row[2]
    for kind, fitting in zip(kinds, tests, strict=False):
        if len(fitting):
            onset, offset, pitch = fitting[np.abs(fitting[:, 0] - note[0]).argmin(), :3].tolist()
            return Fault(kind, note, (onset, offset, pitch))
    return Fault(kinds[-1], note, None)


class _Index:
    """Finds notes by time."""

    def __init__(self, notes: Floats) -> None:
        self._notes = notes[np.argsort(notes[:, 0], kind="stable")]
        self._onsets = self._notes[:, 0].copy()
        self._reached = np.maximum.accumulate(self._notes[:, 1])

    def starting(self, at: float, reach: float) -> Floats:
        first = self._onsets.searchsorted(at - reach, "right")
        return self._notes[first : self._onsets.searchsorted(at + reach)]

    def sounding(self, start: float, end: float) -> Floats:
        near = self._notes[self._reached.searchsorted(start) : self._onsets.searchsorted(end)]
        return near[near[:, 1] > start]
