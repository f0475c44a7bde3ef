"""Notices an estimate that is right as a whole, but for a delay or a transposition."""

import numpy as np

from earwitness.evaluation.matching import pairs
from knowledge_sources.units import Floats

_SAMPLE = 300  # Notes from each side.
_FURTHEST = 10.0, 24  # Seconds and semitones.


def better_shift(
    truth: Floats, notes: Floats, right: int, tolerance: float
) -> tuple[float, int, int] | None:
    """The seconds and semitones to add to the `notes`, and how many would then be right.

    There is none unless it would mend a good share of them. Both sides are in order of onset.
    """
    fewer = min(len(truth), len(notes))
    apart = (truth[:_SAMPLE, None, ::2] - notes[None, :_SAMPLE, ::2]).reshape(-1, 2)
    delays, steps = apart[(np.abs(apart) <= _FURTHEST).all(axis=1)].T
    if fewer < 4 or right > 0.7 * fewer or not len(delays):
        return None
    places = np.sort(np.rint(steps) * 100 + delays)  # Each transposition has a stretch to itself.
    ends = places.searchsorted(places + tolerance)
    first = (ends - np.arange(len(places))).argmax()
    commonest = float(np.median(places[first : ends[first]]))
    semitones = round(commonest / 100)
    delay = round(commonest - 100 * semitones, 3)
    delay = 0.0 if semitones and abs(delay) < tolerance / 2 else delay
    moved = notes + np.array([delay, delay, semitones])
    mended = len(pairs(truth, moved, tolerance=tolerance))
    return (delay, semitones, mended) if mended - right >= max(0.25 * fewer, 4) else None
