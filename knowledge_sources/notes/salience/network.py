"""Runs the trained network. `training/salience` makes its weights."""

from pathlib import Path
from typing import Any

import numpy as np

from knowledge_sources.inference import session
from knowledge_sources.notes.salience.features import band_amplitudes, by_semitone, compress
from knowledge_sources.units import Floats

WEIGHTS = Path(__file__).with_name("weights.onnx")
CONTEXT = 1.0  # Seconds either side of a frame, beyond which the spectra make no difference to it.

# Silent frames put around the input, so that a note at its very start still has an onset.
# An even number, as the network takes frames in pairs.
_SILENCE = 8


def loaded_network() -> Any:
    """The onnxruntime session."""
    return session(WEIGHTS)


def pitch_evidence(long: Floats, medium: Floats, short: Floats, *, cents: float = 0.0) -> Floats:
    """Onset, sustain and offset probabilities, shaped (3, frames, KEYS).

    The spectra are `stft.magnitudes` at `LONG`, `MEDIUM` and `SHORT`, of a recording whose louder
    half has an RMS near 0.1 and whose tuning is `cents` above A = 440 Hz. Excerpts that start on
    an even frame agree with the whole, except within `CONTEXT` of a cut.
    """
    frames = len(long)
    features = by_semitone(compress(band_amplitudes(long, medium, short, cents=cents)))
    padded = np.pad(features, ((0, 0), (_SILENCE, _SILENCE + frames % 2), (0, 0)))
    (evidence,) = loaded_network().run(None, {"features": padded[None]})
    return np.asarray(evidence[0, :, _SILENCE : _SILENCE + frames])
