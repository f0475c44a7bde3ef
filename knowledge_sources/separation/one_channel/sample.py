"""The spectra that components are learned from: a capped sample, spread over the recording."""

import math

import numpy as np

from blackboard import Window
from knowledge_sources.separation.frames import to_spectra
from knowledge_sources.spectrum.stft import bin_frequencies
from knowledge_sources.units import RATE, Floats
from knowledge_sources.vocabulary import Recording

WINDOW = 1024
_BINS = slice(2, 461)  # Lower ones hear an offset, and resampling dulls higher ones.
HZ = bin_frequencies(WINDOW)[_BINS]
"""The frequency of each row of a template."""
_MOST_FRAMES = 2000


def sampled_magnitudes(recording: Window[Recording]) -> Floats:
    """(bins, frames) magnitudes, averaged over the channels so that none cancels another."""
    frames = recording.end.max() * RATE / (WINDOW // 2)
    stride, taken = math.ceil(frames / _MOST_FRAMES), []
    for number, tile in enumerate(recording):
        samples = tile.samples.array
        spectra = to_spectra((samples - samples.mean(axis=0, dtype=float)).T.astype("f4"), WINDOW)
        # A tile's edges would be heard as clicks.
        inner = spectra[_BINS, :, 1:-2] if spectra.shape[2] > 3 or number else spectra[_BINS]
        taken.append(np.abs(inner[:, :, number % stride :: stride]).mean(axis=1))
    return np.hstack(taken)
