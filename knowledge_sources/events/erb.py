"""The ERB spectrogram: power in bands as wide as the ear's, on a grid that suits the sounds.

Spectrograms are float32, shaped (frames, bands). Two frames make one step of the models.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from knowledge_sources.units import Floats

WIDE_RATE = 32_000
"""Events are heard at twice the notes' rate: birds, keys and alarms reach past 8 kHz."""
BANDS = 80
STEPS = (0.005, 0.008, 0.01, 0.0125, 0.02, 0.025, 0.04)
"""The seconds that a step may last. Each goes into a tile a whole number of times."""
_LOWEST_HZ = 60.0
_SHORTEST_WINDOW = 512
_BLOCK = 128  # Frames transformed at a time, so that the work stays in the processor's cache.


@dataclass(frozen=True)
class Grid:
    """A spectrogram's resolution: the seconds in a `step`, and the top of its highest band."""

    step: float
    top_hz: float

    @property
    def hop(self) -> int:
        """The samples between frames."""
        return round(self.step * WIDE_RATE / 2)

    @property
    def window(self) -> int:
        """The samples in a frame."""
        return max(round(2.4 * self.hop), _SHORTEST_WINDOW)


def erb_number(hz: Floats | float) -> Floats:
    """How many equivalent rectangular bandwidths lie under a frequency (Glasberg and Moore)."""
    return np.asarray(21.4 * np.log10(1 + 0.00437 * hz))


def band_centres(grid: Grid) -> Floats:
    """Each band's frequency. They are even in ERB number, but never closer than the FFT's bins."""
    hz = np.linspace(_LOWEST_HZ, grid.top_hz, 2048)
    erbs = np.diff(erb_number(hz))
    most = (hz[1] - hz[0]) * grid.window / WIDE_RATE
    density = BANDS / erbs.sum()
    for _ in range(20):
        density *= BANDS / np.minimum(density * erbs, most).sum()
    count = np.concatenate([[0], np.minimum(density * erbs, most).cumsum()])
    return np.asarray(np.interp((np.arange(BANDS) + 0.5) / BANDS * count[-1], count, hz))


@cache
def _filterbank(grid: Grid) -> Floats:
    """Triangles, shaped (bins, bands), that each take a mean."""
    centres = band_centres(grid)
    hz = np.fft.rfftfreq(grid.window, 1 / WIDE_RATE)
    reach = np.maximum(np.gradient(centres), hz[1])
    weights = np.maximum(1 - np.abs(hz[:, None] - centres) / reach, 0)
    return np.asarray(weights / weights.sum(axis=0), np.float32)


def erb_spectrogram(samples: Floats, grid: Grid) -> Floats:
    """The power of mono `samples` at `WIDE_RATE`. Frame `i` is centred on `(i + 0.5) * hop`."""
    count = 2 * -(-len(samples) // (2 * grid.hop))
    before = (grid.window - grid.hop) // 2
    after = count * grid.hop + grid.window - len(samples)
    # Mirroring the ends keeps an offset or a hum from sounding like a click there.
    padded = np.pad(samples.astype(np.float32, copy=False), (before, after), "reflect")
    frames = sliding_window_view(padded, grid.window)[:: grid.hop][:count]
    taper = np.hanning(grid.window).astype(np.float32)
    power = np.empty((count, BANDS), np.float32)
    for at in range(0, count, _BLOCK):
        block = frames[at : at + _BLOCK]
        block = (block - block.mean(axis=1, keepdims=True)) * taper
        magnitudes = np.abs(np.fft.rfft(block, norm="forward"))
        np.matmul(magnitudes * magnitudes, _filterbank(grid), out=power[at : at + _BLOCK])
    return power


def by_step(power: Floats) -> Floats:
    """The mean of each step's two frames."""
    return np.asarray((power[..., 0::2, :] + power[..., 1::2, :]) / 2)
