"""Stems at the input's own rate, a block at a time, from filters that were found at `RATE`."""

from collections.abc import Iterable, Iterator

import numpy as np

from knowledge_sources.separation.blocks import resampled, with_margins
from knowledge_sources.separation.frames import (
    Complexes,
    power,
    shares,
    to_signals,
    to_spectra,
)
from knowledge_sources.separation.unmixing import REACH, filtered, unmix
from knowledge_sources.units import RATE, Floats

_BLOCK = 16.0  # Seconds.
_MOST_VALUES = 2**23  # Samples in a block, over all channels, beyond which it is shorter.
_TREBLE_WINDOW = 0.02  # Seconds.


def source_stems(blocks: Iterable[Floats], rate: float, filters: Complexes) -> Iterator[Floats]:
    """Stems shaped (sources, samples) that add up to the first channel of (samples, channels)."""
    used = np.abs(filters).any(axis=(0, 1))
    seconds = _BLOCK if _BLOCK * rate * used.sum() <= _MOST_VALUES else 2.0
    chosen = (block[:, used] for block in blocks)
    for samples, own in with_margins(chosen, round(seconds * rate), round(REACH * rate)):
        yield _stems(samples, rate, filters[:, :, used])[:, own]


def _stems(samples: Floats, rate: float, filters: Complexes) -> Floats:
    if len(filters) == 1:
        stems = filtered(samples.T, filters)
    else:
        found = unmix(resampled(samples, rate, RATE).T, filters)
        stems = resampled(found.T, RATE, rate, len(samples)).T
    rest = samples[:, 0] - stems.sum(axis=0)
    if np.abs(rest).max() > 1e-5 * np.abs(samples[:, 0]).max():
        stems = stems + _shared_out(rest, stems, rate)
    return stems


def _shared_out(rest: Floats, stems: Floats, rate: float) -> Floats:
    """What the filters left, dealt to the stems by their power.

    Above the band that was analysed, that is all there is, and it follows the octave below.
    """
    window = 2 ** max(round(np.log2(_TREBLE_WINDOW * rate)), 4)
    powers = power(to_spectra(stems / (np.abs(stems).max() + np.float32(1e-30)), window))
    top = int(0.45 * RATE / rate * window)
    powers[top:] = powers[top // 2 : top].mean(axis=0) if top < len(powers) else 0
    return to_signals(shares(powers) * to_spectra(rest[None], window), len(rest))
