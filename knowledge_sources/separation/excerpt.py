"""The part of a recording that ICA is fitted on, and whether its channels allow ICA at all.

One set of filters serves the whole recording. So fitting costs the same however long that is, and
two sources can never change places half-way.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from blackboard import Claim, Window
from knowledge_sources.separation.frames import Complexes, power
from knowledge_sources.separation.projection import adjoint
from knowledge_sources.spectrum.stft import hann
from knowledge_sources.units import RATE, SILENCE, Floats, Ints
from knowledge_sources.vocabulary import Recording, Unmixing

MOST_SOURCES = 8
"""Also the most channels that are used: memory grows with the square of their number."""
_MOST_TILES = 6
_GLIMPSED = 2**17  # Samples that are enough for a first look.
_SHORTEST = 1.0  # Seconds.
_DEAD = 1e-6  # A channel with this part of the loudest one's power.
_COPIED = 3e-5  # A channel with this part of its power that the others do not have.
_MOST_SPREAD = 0.05  # Of a panned mix. Lossy coding and shared partials give it some,
_CHANCE_SPREAD = 9.0  # and so does chance: this much, over the square root of the samples.


def at_unit_level(signals: Floats) -> Floats:
    """Signals as float32, with no offset and a mean power of 1."""
    centred = np.array(signals, np.float32, order="C")
    centred /= np.abs(centred).max() or 1.0  # So that no square overflows.
    centred -= centred.mean(axis=1, keepdims=True)
    centred /= np.sqrt(np.square(centred).mean()) or 1.0
    return centred


def phase_spread(signals: Floats) -> float:
    """How far the channels are from being in phase: 0 for a panned mix, and at most 1.

    It is the imaginary part of each band's coherence, in the median band by amplitude.
    """
    spectra = _glimpses(signals, 512)
    covariances = spectra @ adjoint(spectra)
    levels = np.sqrt(np.einsum("fii->fi", covariances).real) + 1e-15
    spread = (np.abs(covariances.imag) / (levels[:, :, None] * levels[:, None])).max(axis=(1, 2))
    weights = np.sqrt(levels.sum(axis=1))
    return float(np.quantile(spread, 0.5, weights=weights, method="inverted_cdf"))


@dataclass(frozen=True)
class Excerpt:
    """Some `tiles` of a recording, joined as `samples` shaped (channels, samples)."""

    tiles: Window[Recording]
    samples: Floats

    @cached_property
    def _covariances(self) -> Floats:
        step = (self.samples.shape[1] // _GLIMPSED) | 1
        return np.atleast_2d(np.cov(self.samples[:, ::step], bias=True))

    @property
    def _powers(self) -> Floats:
        return self._covariances.diagonal()

    @cached_property
    def _live(self) -> Ints:
        return np.flatnonzero(self._powers > _DEAD * self._powers.max())

    @cached_property
    def signals(self) -> Floats:
        """The channels that are used."""
        return self.samples[self._live[:MOST_SOURCES]]

    @cached_property
    def independent(self) -> int:
        """The number of channels that are neither dead nor a mix of the others."""
        used = self._live[:MOST_SOURCES]
        sizes = np.sqrt(self._powers[used])
        correlations = self._covariances[np.ix_(used, used)] / np.outer(sizes, sizes)
        return int((np.linalg.eigvalsh(correlations) > _COPIED).sum())

    @cached_property
    def phase_spread(self) -> float:
        return phase_spread(self.signals)

    @property
    def is_panned(self) -> bool:
        """Whether the channels differ only in level."""
        chance = _CHANCE_SPREAD / min(self.samples.shape[1], _GLIMPSED) ** 0.5
        return bool(self.phase_spread < _MOST_SPREAD + chance)

    def obstacle(self, sources: int) -> str:
        """Why ICA cannot find that many sources here, or nothing. 0 is one for each channel."""
        channels, length = self.samples.shape
        dead = sorted(set(range(channels)) - set(self._live.tolist()))
        if channels == 1:
            return "there is only one channel"
        if self._powers.max() < SILENCE**2:
            return "the recording is silent"
        if length < _SHORTEST * RATE:
            return f"the recording is shorter than {_SHORTEST:g} s"
        if dead and (dead[0] == 0 or len(self._live) == 1):
            return f"channel {dead[0] + 1} is dead"
        if self.independent == 1:
            return "the channels are identical, but for their level"
        if sources and not 2 <= sources <= MOST_SOURCES:
            return f"it finds 2 to {MOST_SOURCES} sources, not {sources}"
        if sources > self.independent:
            return f"{sources} sources need as many channels that differ, not {self.independent}"
        return ""

    def claim(self, filters: Complexes) -> Claim[Unmixing]:
        """The claim that filters for `signals` separate the whole recording."""
        whole = np.zeros((*filters.shape[:2], len(self.samples)), np.complex64)
        whole[:, :, self._live[:MOST_SOURCES]] = filters
        return Claim(Unmixing(round(self.phase_spread, 3), whole), because=tuple(self.tiles))


def excerpt_of(recording: Window[Recording]) -> Excerpt:
    """A short recording whole. Of a long one, tiles in which the sound comes from every side."""
    channels = recording.first().samples.shape[1]
    count = 1 if channels == 1 else _MOST_TILES if channels <= 4 else _MOST_TILES // 2
    if len(recording) > count:
        recording = recording[_varied(recording, count) if count > 1 else slice(1)]
    samples = [np.ascontiguousarray(tile.samples.array.T) for tile in recording]
    return Excerpt(recording, np.concatenate(samples, axis=1))


def _varied(recording: Window[Recording], count: int) -> Ints:
    """The loudest tile, and then each that is least like those before, so no source is missed."""
    levels, bearings = map(np.array, zip(*map(_bearing, recording), strict=True))
    chosen = [int(levels.argmax())]
    # A pause is unlike everything, but has nothing to teach.
    worth = np.minimum(levels / (0.1 * np.quantile(levels, 0.9) + 1e-30), 1)
    distance = np.full(len(levels), np.inf)
    while len(chosen) < count:
        distance = np.minimum(distance, np.linalg.norm(bearings - bearings[chosen[-1]], axis=1))
        merit = (distance + 1e-6) * worth
        merit[chosen] = -1
        chosen.append(int(merit.argmax()))
    return np.sort(chosen)


def _bearing(tile: Recording) -> tuple[float, Complexes]:
    """A tile's power, and how its channels relate to the first in each of a few bands."""
    spectra = _glimpses(tile.samples.array.T, 64)
    powers = power(spectra).sum(axis=(1, 2))
    cross = (spectra * spectra[:, :1].conj()).sum(axis=2) / (powers[:, None] + 1e-30)
    return float(powers.sum()), cross.ravel()


def _glimpses(signals: Floats, size: int) -> Complexes:
    """Spectra of frames spread over the signals, without the two bins that an offset reaches."""
    signals = np.pad(signals, ((0, 0), (0, size))) if signals.shape[1] < size else signals
    every = sliding_window_view(signals, size, axis=1)
    frames = every[:, :: max(every.shape[1] * size // _GLIMPSED, size)]
    taper = hann(size).astype(np.float32)
    return np.fft.rfft(frames * taper).transpose(2, 0, 1)[2:].astype(np.complex128, order="C")
