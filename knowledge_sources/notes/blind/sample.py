"""The capped sample of a recording that blind learners are fitted on, and when they work."""

from typing import Any

import numpy as np

from blackboard import Decline, Tile, Window
from knowledge_sources.notes.plca.templates import heard
from knowledge_sources.notes.testimony import doubt
from knowledge_sources.units import FPS, Floats
from knowledge_sources.vocabulary import Case, Spectrum, Tuning

_TILES = 12  # An hour costs no more than two minutes.
_FRAMES = 1000
_LEAST_STRIDE = 3  # Frames closer than this are near copies.
_SHORTEST = 2.0  # Seconds.


def sampled_tiles(spectra: Window[Spectrum]) -> Window[Spectrum]:
    """A few tiles, spread evenly over the recording."""
    return spectra[np.unique(np.linspace(0, len(spectra) - 1, _TILES).round().astype(int))]


def sampled_frames(tiles: Window[Spectrum], tuning: Tuning) -> Floats:
    """About a thousand frames at most, from all of `tiles`, shaped (bands, frames)."""
    stride = max(int(np.ceil((tiles.end - tiles.start).sum() * FPS / _FRAMES)), _LEAST_STRIDE)
    return np.hstack([heard(t, tuning, slice(t.own.start, t.own.stop, stride)) for t in tiles])


def enough_sound(spectra: Window[Spectrum]) -> float | Decline:
    """A learner's precondition: the more there is to learn from, the more it is worth."""
    seconds = float((spectra.end - spectra.start).sum())
    if seconds < _SHORTEST:
        return Decline(f"it needs {_SHORTEST:g} s of sound to learn from")
    return 0.5 * seconds / (seconds + 20)


def doubt_once_learned(
    learned: Window[Any], cases: Window[Case], spectra: Window[Spectrum], tile: Tile
) -> float | Decline:
    """`doubt`, for a witness that needs what its learner found."""
    if not len(learned):
        return Decline("nothing has been learned from this recording")
    return doubt(cases, tile) if len(spectra) else Decline("it is silent here")
