"""Pairs estimated notes with true ones by mir_eval, in memory that grows with their number.

Notes are rows that begin with onset, offset and pitch: seconds, and MIDI numbers.
"""

from collections.abc import Iterator

import mir_eval
import numpy as np

from knowledge_sources.units import Bools, Floats, Ints, hertz

ONSET_TOLERANCE = 0.05
"""Seconds."""
PITCH_TOLERANCE = 50.0
"""Cents."""
_AT_ONCE = 400  # mir_eval compares every note with every other.


def pairs(
    truth: Floats, notes: Floats, *, offsets: bool = False, tolerance: float = ONSET_TOLERANCE
) -> Ints:
    """The most (true row, estimated row) pairs whose onsets and pitches agree.

    With `offsets`, those must agree too, within 50 ms or a fifth of the true note's length.
    """
    both = np.concatenate([truth[:, :3], notes[:, :3]], dtype=float)
    # mir_eval refuses a time under 0, and a note of no length, which MIDI files often hold.
    both[:, :2] -= both[:, 0].min(initial=0)
    both[:, 1] = np.maximum(both[:, 1], both[:, 0] + 1e-6)
    # In these units, notes that are over 1 apart on either axis cannot pair. mir_eval rounds.
    places = both[:, ::2] / (tolerance + 1e-3, PITCH_TOLERANCE / 100 + 1e-3)
    found = [np.zeros((0, 2), int)]
    for rows in _islands(places):
        true, ours = rows[rows < len(truth)], rows[rows >= len(truth)]
        if len(true) and len(ours):
            paired = mir_eval.transcription.match_notes(
                both[true, :2],
                hertz(both[true, 2]),
                both[ours, :2],
                hertz(both[ours, 2]),
                onset_tolerance=tolerance,
                pitch_tolerance=PITCH_TOLERANCE,
                offset_ratio=0.2 if offsets else None,
            )
            left, right = np.array(paired, int).reshape(-1, 2).T
            found.append(np.column_stack([true[left], ours[right] - len(truth)]))
    return np.concatenate(found)


def matched(truth: Floats, notes: Floats, *, offsets: bool = False) -> Bools:
    """Which of the `notes` are paired with a true one."""
    return np.isin(np.arange(len(notes)), pairs(truth, notes, offsets=offsets)[:, 1])


def _islands(places: Floats) -> Iterator[Ints]:
    """Small groups of rows, cut only at gaps that no pair crosses."""
    waiting = [np.arange(len(places))]
    while waiting:
        rows = waiting.pop()
        for axis in (0, 1) if len(rows) > _AT_ONCE else ():
            ordered = rows[np.argsort(places[rows, axis], kind="stable")]
            if len(gaps := np.flatnonzero(np.diff(places[ordered, axis]) > 1) + 1):
                waiting += np.split(ordered, [gaps[np.abs(gaps - len(rows) / 2).argmin()]])
                break
        else:
            yield np.sort(rows)
