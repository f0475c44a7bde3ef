"""A witness that learns one spectrum for all of a recording's notes, and slides it in pitch.

The maths is imported late, as every profile imports this module and only `full` runs it.
"""

from collections.abc import Iterator

import numpy as np

from blackboard import Bulk, Claim, Claims, Decline, Tile, Window, knowledge_source
from knowledge_sources.notes.blind.measures import testify_to_rise
from knowledge_sources.notes.blind.sample import (
    doubt_once_learned,
    enough_sound,
    sampled_frames,
    sampled_tiles,
)
from knowledge_sources.notes.plca.templates import heard
from knowledge_sources.notes.testimony import own_cases
from knowledge_sources.spectrum.log_frequency import PITCHES, STEPS
from knowledge_sources.units import KEYS, LOWEST_KEY, Floats
from knowledge_sources.vocabulary import TILE, Case, SlidingSpectrum, Spectrum, Testimony, Tuning

_HOME = 60  # The pitch of the kernel before any shift.
_SHIFTS = range(STEPS * (LOWEST_KEY - _HOME), STEPS * (LOWEST_KEY + KEYS - _HOME), STEPS)
_HARMONICS = 12 * np.log2(np.arange(1, 17))  # In semitones.
_SPARSITY = 1.1


def learn_kernel(seen: Floats) -> Floats:
    """The one spectrum whose shifts best make a (bands, frames) spectrogram, as it is on middle C.

    It starts as a harmonic comb, since a kernel found at random may sit at any pitch.
    """
    from knowledge_sources.factorisation.shift_invariant import shift_invariant_plca

    teeth = np.exp(-np.square((PITCHES - _HOME - _HARMONICS[:, None]) / 0.3) / 2)
    comb = np.arange(1, len(teeth) + 1) ** -0.7 @ teeth + 0.02 * (PITCHES > _HOME - 2)
    fit = shift_invariant_plca(
        seen, comb[None, :, None], shifts=_SHIFTS, sparsity=_SPARSITY, iterations=8
    )
    return fit.kernels[0, :, 0]


def slide(seen: Floats, kernel: Floats) -> Floats:
    """How much of a kernel from `learn_kernel` sounds on each key: (keys, frames)."""
    from knowledge_sources.factorisation.shift_invariant import shift_invariant_plca

    fit = shift_invariant_plca(
        seen, kernel[None, :, None], shifts=_SHIFTS, sparsity=_SPARSITY, free=False, iterations=12
    )
    return np.asarray(fit.impulses[0])


@knowledge_source
def shift_invariant(
    spectra: Window[Spectrum], tuning: Window[Tuning]
) -> Iterator[Claim[SlidingSpectrum]]:
    """Learns the one spectrum that, slid up and down in pitch, best makes the recording."""
    tiles = sampled_tiles(spectra)
    kernel = learn_kernel(sampled_frames(tiles, tuning.first()))
    # The kernel is of square roots of magnitudes.
    roots = np.interp(_HOME + _HARMONICS[:6], PITCHES, kernel) + 1e-9
    levels = tuple(np.round(40 * np.log10(roots / roots.max())).tolist())
    yield Claim(SlidingSpectrum(levels, Bulk(kernel)), because=tiles)


shift_invariant.precondition(enough_sound)


@knowledge_source(tile=TILE)
def shift_invariant_testimony(
    learned: Window[SlidingSpectrum],
    cases: Window[Case],
    spectra: Window[Spectrum],
    tuning: Window[Tuning],
    tile: Tile,
) -> Iterator[Claims[Testimony]]:
    """Reports whether the recording's usual spectrum slides to each case's pitch as it starts."""
    own, spectrum, kernel = own_cases(cases, tile), spectra.first(), learned.first()
    roll = slide(heard(spectrum, tuning.first()), kernel.spectrum.array)
    yield testify_to_rise("shift_invariant", own, roll, spectrum, because=(spectrum, kernel))


@shift_invariant_testimony.precondition
def _ready(
    learned: Window[SlidingSpectrum], cases: Window[Case], spectra: Window[Spectrum], tile: Tile
) -> float | Decline:
    return doubt_once_learned(learned, cases, spectra, tile)
