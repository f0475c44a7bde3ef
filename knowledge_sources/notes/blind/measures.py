"""From spectra that were learned blindly, and their activations, to measures of a case.

A learner works on `heard`. It knows nothing of pitch, so its spectra are given theirs afterwards.
"""

import numpy as np

from blackboard import Window
from knowledge_sources.factorisation.plca import Factors, improve
from knowledge_sources.notes.plca.notes import measure, relative_strength
from knowledge_sources.notes.plca.templates import (
    BANDS,
    compress,
    noise_templates,
    note_templates,
    unit,
)
from knowledge_sources.spectrum.log_frequency import log_spectrogram
from knowledge_sources.units import KEYS, LOWEST_KEY, Floats
from knowledge_sources.vocabulary import Case, Framed, Spectrum, Tuning


def heard(spectrum: Spectrum, tuning: Tuning, frames: slice = slice(None)) -> Floats:
    """A tile's compressed log-frequency spectrogram, shaped (bands, frames)."""
    arrays = spectrum.long.array[frames], spectrum.medium.array[frames]
    return compress(log_spectrogram(*arrays, cents=tuning.cents))


def pitch_content(spectra: Floats) -> Floats:
    """How much of each key is in each of the (bands, components) spectra: (keys, components).

    A spectrum of a chord is shared among its keys, and one of noise has little of any.
    """
    seen = np.asarray(spectra[BANDS], np.float32)
    total = seen.sum(axis=0)
    seen = seen / np.maximum(total, 1e-30)
    general = unit(unit(note_templates().sum(axis=2)).sum(axis=1)[:, BANDS])[:, None, None, None]
    noise = unit(noise_templates()[:, BANDS])
    factors = Factors.plain(np.ones((KEYS, seen.shape[1])), len(noise))
    for _ in range(30):
        factors = improve(seen, general, noise, factors, sparsity=1.05)
    return np.asarray(factors.activation * total)


def case_measures(roll: Floats, spectrum: Framed, cases: Window[Case]) -> dict[str, Floats]:
    """`dip`, `gain`, `later`, `share` and `mean` of each case's key in a (keys, frames) roll.

    The roll is `pitch_content(spectra) @ activations`, over all the frames of `spectrum`.
    """
    first, stop = spectrum.frame(cases.start), spectrum.frame(cases.end)
    return measure(relative_strength(roll), cases.pitch - LOWEST_KEY, first, stop)
