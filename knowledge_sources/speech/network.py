"""Runs the network that tells speech from music. `training/speech` makes its weights."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knowledge_sources.inference import session
from knowledge_sources.units import RATE, Floats

WEIGHTS = Path(__file__).with_name("weights.onnx")
WINDOW = 800
"""Samples in a frame: 50 ms, between what suits a voice and what suits a chord."""
BINS = WINDOW // 2 + 1
FRAME_RATE = 2 * RATE // WINDOW
CONTEXT = 40
"""Frames either side of a frame, beyond which the spectra make no difference to it."""


def speech_odds(spectra: NDArray[np.complexfloating[Any, Any]]) -> Floats:
    """The log-odds that each cell of (BINS, frames) `spectra` is speech rather than music.

    They are from `to_spectra` at `WINDOW`, of a recording whose louder half has an RMS near 0.1.
    """
    parts = np.stack([spectra.real.T, spectra.imag.T], dtype=np.float32)
    (odds,) = session(WEIGHTS).run(None, {"spectra": parts[None]})
    return np.asarray(odds[0].T)


def as_mask(odds: Floats) -> Floats:
    """The part of each cell that its log-odds stand for."""
    return np.asarray(0.5 + 0.5 * np.tanh(odds.astype(np.float32) / 2))
