"""Finds how far a recording is from A = 440 Hz."""

from collections.abc import Iterator

import numpy as np

from blackboard import Claim, Decline, Window, knowledge_source
from knowledge_sources.spectrum.peaks import find_peaks
from knowledge_sources.spectrum.recording import mixed
from knowledge_sources.spectrum.stft import LONG, magnitudes
from knowledge_sources.units import Floats, midi
from knowledge_sources.vocabulary import Downmix, Hint, Recording, Tuning

_TILES = 8  # The sample is capped, so that an hour costs no more than a minute.
_STRIDE = 12
_AGREED = 0.3  # Under this, the peaks follow no one tuning, as in unaccompanied singing.


def estimate_tuning(hz: Floats, amplitude: Floats) -> tuple[float, float]:
    """The cents by which peaks miss equal temperament, and how well they agree, from 0 to 1."""
    if not len(hz):
        return 0.0, 0.0
    mean = np.average(np.exp(2j * np.pi * midi(hz)), weights=amplitude)
    return float(np.angle(mean) * 100 / (2 * np.pi)), float(abs(mean))


@knowledge_source(essential=True)
def tuning(
    recording: Window[Recording], mix: Window[Downmix], hints: Window[Hint]
) -> Iterator[Claim[Tuning]]:
    """Finds the tuning from the spectral peaks of a sample of the recording, unless it is known."""
    if known := hints.where(option="tuning"):
        yield Claim(Tuning(round(1200 * np.log2(known.first().value / 440))), because=known.first())
        return
    sample = recording[np.unique(np.linspace(0, len(recording) - 1, _TILES).astype(int))]
    spectra = [magnitudes(mixed(tile, mix.first()), LONG, step=_STRIDE) for tile in sample]
    _, hz, amplitude = find_peaks(np.concatenate(spectra), 100, 1500, prominence=4)
    cents, agreement = estimate_tuning(hz, amplitude)
    yield Claim(Tuning(round(cents) if agreement >= _AGREED else 0), because=mix.first())


@tuning.precondition
def audible(mix: Window[Downmix]) -> float | Decline:
    return 1.0 if len(mix) else Decline("the recording is silent")
