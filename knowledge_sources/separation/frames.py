"""A short-time Fourier transform that can be undone.

Signals are shaped (channels, samples), and spectra (bins, channels, frames), so that a matrix for
each bin multiplies them directly. Nothing here depends on the sample rate.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from knowledge_sources.spectrum.stft import hann
from knowledge_sources.units import Floats

Complexes = NDArray[np.complexfloating[Any, Any]]


@cache
def _tapers(window: int) -> tuple[Floats, Floats]:
    """For analysis, between a sine's and Hann's; and for synthesis, the one that undoes it."""
    taper = hann(window) ** 0.75
    undoing = taper / (taper**2 + np.roll(taper, window // 2) ** 2)
    return taper.astype(np.float32), undoing.astype(np.float32)


def to_spectra(signals: Floats, window: int) -> Complexes:
    """Spectra through an even `window` of samples, half a window apart."""
    hop = window // 2
    padded = np.pad(signals, ((0, 0), (hop, hop + -signals.shape[1] % hop)))
    frames = sliding_window_view(padded, window, axis=1)[:, ::hop] * _tapers(window)[0]
    spectra = np.empty((hop + 1, *frames.shape[:2]), np.result_type(frames, np.complex64))
    np.fft.rfft(frames, norm="ortho", out=spectra.transpose(1, 2, 0))
    return spectra


def to_signals(spectra: Complexes, length: int) -> Floats:
    """The signals of `length` samples whose spectra are nearest to these."""
    hop = len(spectra) - 1
    frames: NDArray[Any] = np.empty((*spectra.shape[1:], 2 * hop), spectra.real.dtype)
    np.fft.irfft(spectra.transpose(1, 2, 0), norm="ortho", out=frames)
    frames *= _tapers(2 * hop)[1]
    joined: Floats = frames[:, :-1, hop:] + frames[:, 1:, :hop]
    return joined.reshape(len(frames), -1)[:, :length]


def window_of(bins: np.ndarray) -> int:
    """The window that gives an array's first axis its number of bins."""
    return 2 * (len(bins) - 1)


def power(values: Complexes) -> Floats:
    """Squared magnitudes."""
    result: Floats = np.abs(values)
    return np.square(result, out=result)


def shares(powers: Floats) -> Floats:
    """Powers as fractions that add up to 1 over the second axis, and are equal in silence."""
    lifted = powers + np.float32(1e-30)
    lifted /= lifted.sum(axis=1, keepdims=True)
    return lifted


def band_mean(values: Floats, reach: int) -> Floats:
    """The mean over about `reach` bins on either side, along the first axis."""
    step = max(2 * reach // 3, 1)
    whole = len(values) // step
    groups = values[: whole * step].reshape(whole, step, *values.shape[1:]).mean(axis=1)
    edged = np.concatenate([groups[:1], groups, groups[-1:]])
    smooth: Floats = (edged[:-2] + groups + edged[2:]) / 3
    return smooth[np.minimum(np.arange(len(values)) // step, whole - 1)]
