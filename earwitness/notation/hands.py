"""Divides a keyboard's notes between its two staves."""

import numpy as np

from knowledge_sources.paths import best_path
from knowledge_sources.units import Bools, Floats, Ints

_SPLITS = np.arange(36, 85) - 0.5  # Where the hands may meet, between two keys.
_MIDDLE = 59.5
_OCTAVE = 12
_NEARBY = 0.35  # Seconds in which a hand cannot go far.
_MOVING = 0.12  # What it costs to move the meeting place by a semitone.


def right_hand(onsets: Floats, pitches: Ints) -> Bools:
    """Whether each note is the right hand's. Notes are in order, and a chord shares one onset.

    The hands meet at a pitch that moves little, stays near middle C and clear of the notes, and
    leaves each hand no more than it can reach. Viterbi's algorithm finds its path.
    """
    times, chord = np.unique(onsets, return_inverse=True)
    moving = _MOVING * np.abs(_SPLITS[:, None] - _SPLITS)
    scores = np.empty((len(times), len(_SPLITS)))
    edges = onsets.searchsorted(times[:, None] + [0, 1e-6, -_NEARBY, _NEARBY])
    for step, (first, stop, before, after) in enumerate(edges.tolist()):
        struck, near = pitches[first:stop], pitches[before:after]
        cost = _strain(struck) + 0.12 * _strain(near) + 0.025 * np.abs(_SPLITS - _MIDDLE)
        scores[step] = -cost - 0.5 * np.exp(-np.abs(near[:, None] - _SPLITS).min(axis=0) / 1.5)
    return np.asarray(pitches > _SPLITS[best_path(scores, moving)][chord])


def _strain(pitches: Ints) -> Floats:
    """For each split, the semitones by which the hands are stretched past an octave."""
    pitches = np.sort(pitches)
    left = pitches.searchsorted(_SPLITS)
    lower = pitches[np.maximum(left - 1, 0)] - pitches[0]
    upper = pitches[-1] - pitches[np.minimum(left, len(pitches) - 1)]
    return np.asarray(np.maximum(lower - _OCTAVE, 0) + np.maximum(upper - _OCTAVE, 0), float)
