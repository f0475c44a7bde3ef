"""Short-time magnitude spectra on the shared frame grid.

Arrays are float32, shaped (frames, bins). A sine of amplitude 1 peaks at 1 in every window.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from knowledge_sources.units import HOP, RATE, Floats

LONG, MEDIUM, SHORT = 4096, 1536, 512
_BLOCK = 64  # Frames transformed at a time, so that the work stays in the processor's cache.


def hann(window: int) -> Floats:
    """Hann's taper in its periodic form, whose overlapping copies add up to a constant."""
    return np.hanning(window + 1)[:-1]


def quick_size(samples: float, steps: int) -> int:
    """A length near `samples` whose transform is quick: `steps` or so times a power of two."""
    unit = 2 ** max(int(np.log2(samples / steps)), 0)
    return int(unit * round(samples / unit))


@cache
def _taper(window: int) -> Floats:
    taper = hann(window)
    return np.asarray(2 * taper / taper.mean(), np.float32)


def bin_frequencies(window: int) -> Floats:
    """The centre of each bin, in hertz."""
    return np.fft.rfftfreq(window, 1 / RATE)


def magnitudes(
    samples: Floats, window: int, *, first: int = 0, count: int | None = None, step: int = 1
) -> Floats:
    """Magnitudes of `count` frames, starting at frame `first`, or of every `step`th.

    Frame `i` is centred on sample `i * HOP`; beyond its ends the signal is taken to be silent.
    """
    if count is None:
        count = len(samples) // HOP + 1 - first
    begin = first * HOP - window // 2
    padded = np.zeros((count - 1) * HOP + window, np.float32)
    inside = samples[max(begin, 0) : max(begin + len(padded), 0)]
    padded[max(-begin, 0) :][: len(inside)] = inside
    frames = sliding_window_view(padded, window)[:: HOP * step]
    result = np.empty((len(frames), window // 2 + 1), np.float32)
    for at in range(0, len(frames), _BLOCK):
        # With any other `norm`, numpy works in double precision and takes far longer.
        transformed = np.fft.rfft(frames[at : at + _BLOCK] * _taper(window), norm="forward")
        np.abs(transformed, out=result[at : at + _BLOCK])
    return result
