"""Smith and Goto's blind separation: left, centre and right, each as harmonic and percussive."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from knowledge_sources.spectrum.stft import bin_frequencies
from knowledge_sources.units import RATE, Floats, midi

_PLACES, _KINDS = ("left", "centre", "right"), ("harmonic", "percussive")
CHANNELS = tuple(f"{place} {kind}" for place in _PLACES for kind in _KINDS)
CHANNEL_RATE = 20
"""Frames a second. Frame `i` is centred on `i / CHANNEL_RATE` seconds."""
_WINDOW, _BINS = 2048, slice(6, 512)  # From 47 Hz to 4 kHz.
_MEDIAN = 9  # Frames or bins.
_BLOCK = 200  # Frames at a time, so that memory does not grow with the recording.


def left_centre_right(left: NDArray[np.complex64], right: NDArray[np.complex64]) -> Floats:
    """Two complex spectra as three magnitudes. The centre is all that they have in common."""
    both = left + right
    size = np.abs(both)
    centre = both * (np.maximum(size - np.abs(left - right), 0) / (2 * size + 1e-12))
    return np.asarray(np.abs([left - centre, centre, right - centre]), np.float32)


def _median(magnitudes: Floats, axis: int) -> Floats:
    padding = [(0, 0)] * magnitudes.ndim
    padding[axis] = (_MEDIAN // 2,) * 2
    near = sliding_window_view(np.pad(magnitudes, padding, "symmetric"), _MEDIAN, axis)
    return np.sort(near, axis=-1)[..., _MEDIAN // 2]


def harmonic_percussive(magnitudes: Floats) -> tuple[Floats, Floats]:
    """Shares (frames, bins) between what is steady in time and what is even across frequency."""
    steady, even = (np.square(_median(magnitudes, axis)) for axis in (0, 1))
    harmonic = magnitudes * (steady / (steady + even + 1e-20))
    return harmonic, magnitudes - harmonic


@cache
def _pitch_classes() -> Floats:
    keys = np.rint(midi(bin_frequencies(_WINDOW)[_BINS])).astype(int)
    return np.asarray(np.eye(12)[keys % 12], np.float32)


def six_channel_chroma(samples: Floats) -> Floats:
    """(samples, channels) at `RATE` as chroma, shaped (frames, `CHANNELS`, 12).

    The first two channels are left and right. One alone is all centre.
    """
    pair = samples[:, [0, min(1, samples.shape[1] - 1)]].T.astype(np.float32, copy=False)
    padded = np.pad(pair, ((0, 0), (_WINDOW // 2,) * 2))
    frames = sliding_window_view(padded, _WINDOW, axis=1)[:, :: RATE // CHANNEL_RATE]
    taper, blocks = np.hanning(_WINDOW).astype(np.float32), []
    for first in range(0, frames.shape[1], _BLOCK):
        lead = min(first, _MEDIAN // 2)
        near = frames[:, first - lead : first + _BLOCK + _MEDIAN // 2]
        places = left_centre_right(*np.fft.rfft(near * taper, norm="forward")[..., _BINS])
        split = [each[lead:][:_BLOCK] for place in places for each in harmonic_percussive(place)]
        blocks.append(np.stack([each @ _pitch_classes() for each in split], axis=1))
    return np.concatenate(blocks)
