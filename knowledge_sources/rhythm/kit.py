"""A small network that hears the kick drum, the snare and the hi-hat in a mixture."""

from functools import cache
from pathlib import Path

import numpy as np

from knowledge_sources.fitted import Model
from knowledge_sources.rhythm.network import dilated_stack
from knowledge_sources.spectrum.stft import MEDIUM, SHORT, bin_frequencies
from knowledge_sources.units import Floats

WEIGHTS = Path(__file__).with_name("kit.npz")
KIT = {"kick": (35, 36), "snare": (37, 38, 39, 40), "hi-hat": (42, 44, 46)}
"""Each drum, and the General MIDI keys that count as it."""
DILATIONS = (1, 2, 4, 12)
BANDS = ((MEDIUM, 25, 1000, 24), (SHORT, 20, 7900, 40))
"""For each window, the hertz that its bands span, and how many there are."""
_KNEE = 200  # Bands are evenly spaced well under this many hertz, and by ratio above it.
_QUIET = 1e-4


def band_centres(low: float, high: float, count: int) -> Floats:
    """In hertz, with one more at each end."""
    return np.asarray(np.geomspace(low + _KNEE, high + _KNEE, count + 2) - _KNEE)


@cache
def _triangles(window: int, low: float, high: float, count: int) -> Floats:
    hz, centres = bin_frequencies(window), band_centres(low, high, count)
    weights = np.stack([np.interp(hz[hz < high], centres, row) for row in np.eye(count + 2)[1:-1]])
    return np.asarray(weights.T / weights.sum(axis=1), np.float32)


def band_powers(medium: Floats, short: Floats) -> Floats:
    """Two (frames, bins) magnitude spectra as (frames, bands). Powers add, as sounds do."""
    filters = (_triangles(*each) for each in BANDS)
    pairs = zip((medium, short), filters, strict=True)
    return np.hstack([np.square(spectrum[:, : len(bands)]) @ bands for spectrum, bands in pairs])


def kit_inputs(powers: Floats) -> Floats:
    """Each band's level and its rise from the frame before. Frames are the last axis but one."""
    levels = np.log(powers * np.float32(_QUIET**-2) + 1)
    rises = np.maximum(np.diff(levels, axis=-2, prepend=levels[..., :1, :]), 0)
    return np.concatenate([levels / 6 - 1, rises / 2], axis=-1)


def stroke_log_odds(medium: Floats, short: Floats, model: Model) -> Floats:
    """The log-odds that each drum of the `KIT` is struck in each frame: (drums, frames)."""
    return dilated_stack(kit_inputs(band_powers(medium, short)), model, DILATIONS).T
