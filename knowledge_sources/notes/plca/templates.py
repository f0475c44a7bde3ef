"""The shipped note templates, and the scale and bands on which PLCA fits them."""

from functools import cache
from pathlib import Path

import numpy as np

from knowledge_sources.spectrum.log_frequency import PITCHES, log_spectrogram
from knowledge_sources.units import Floats, Ints, hertz
from knowledge_sources.vocabulary import Spectrum, Tuning

TEMPLATES = Path(__file__).with_name("templates.npz")
STATES = ("attack", "sustain", "decay")
BANDS = np.unique(np.floor(hertz(PITCHES) / 3.5), return_index=True)[1][1:]
"""Low bands are closer together than the spectrum resolves, so only one in 3.5 Hz is fitted."""


def compress(spectrogram: Floats) -> Floats:
    """Magnitudes on the templates' scale, on which weak partials count for more."""
    return np.sqrt(spectrogram)


def heard(spectrum: Spectrum, tuning: Tuning, frames: slice = slice(None)) -> Floats:
    """A tile's compressed log-frequency spectrogram, shaped (bands, frames)."""
    arrays = spectrum.long.array[frames], spectrum.medium.array[frames]
    return compress(log_spectrogram(*arrays, cents=tuning.cents))


def unit(templates: Floats) -> Floats:
    """Templates scaled to sum to one, or left at zero."""
    return np.asarray(templates / np.maximum(templates.sum(axis=-1, keepdims=True), 1e-9))


@cache
def note_templates() -> Floats:
    """Shaped (keys, instruments, states, bands), and zero where an instrument lacks a key."""
    with np.load(TEMPLATES) as file:
        return np.asarray(np.square(file["roots"], dtype=np.float32))


def general_templates(bands: Ints | slice = slice(None)) -> Floats:
    """Each key's mean over all instruments and states, as (keys, bands) that sum to one."""
    return unit(unit(note_templates().sum(axis=2)).sum(axis=1)[:, bands])


@cache
def noise_templates() -> Floats:
    """Smooth bumps an octave apart, on every band, which take up what is not a note."""
    bumps = np.maximum(1 - np.abs(PITCHES - np.arange(20, 125, 12)[:, None]) / 14, 0)
    return np.asarray(bumps, np.float32)
