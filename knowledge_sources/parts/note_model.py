"""Score-informed NMF: a harmonic template for each pitch of each part, on only during its notes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from knowledge_sources.factorisation.plca import Factors, improve, normalised, relearn
from knowledge_sources.parts.features import HARMONICS
from knowledge_sources.parts.templates import templates_at
from knowledge_sources.units import Floats, Ints, hertz
from knowledge_sources.vocabulary import Instrument

RINGING = 1.0
"""Seconds after its end for which a note may still be heard, faintly."""
_EARLY = 0.05
_STEPS = 16  # With many more, templates start to take one another's partials.
_PRIOR = 0.05  # The share of its first shape that a template gets back at each step.
_NOISE_CORNERS = np.array([[100], [600], [4000]])


class Score(NamedTuple):
    """Notes as columns. `pitch` is fractional, at A = 440 Hz, and `part` counts from 0."""

    start: Floats
    end: Floats
    pitch: Floats
    part: Ints


def combs(pitch: Floats, hz: Floats, instrument: Instrument | None = None) -> Floats:
    """A peak at each harmonic of each pitch, shaped (pitches, bins at `hz`) and summing to one.

    The peaks are as high as `instrument` has them, or else fall away with frequency.
    """
    f0 = hertz(pitch)[:, None]
    number = np.maximum(np.rint(hz / f0), 1)
    width = np.hypot(0.8 * hz[1], 0.006 * hz)
    peaks = np.exp(-0.5 * np.minimum(((hz - number * f0) / width) ** 2, 40)) * hz[1] / width
    heights = 1 / number / (1 + (hz / 700) ** 2)
    if instrument is not None:
        measured = np.minimum(number, HARMONICS).astype(int)
        levels = np.take_along_axis(templates_at(instrument, pitch), measured - 1, axis=1)
        heights = np.exp(levels) * (measured / number) ** 3
    return normalised(((peaks + 3e-4 * (hz > 0.7 * f0)) * heights).astype(np.float32))


def part_spectra(
    seen: Floats, times: Floats, hz: Floats, score: Score, parts: Sequence[Instrument | None]
) -> Floats:
    """How much of `seen` (bins, frames) is each part's, and last how much is noise."""
    result = np.zeros((len(parts) + 1, *seen.shape), np.float32)
    if not len(score.start):
        return result
    key = score.part * 256 + np.rint(score.pitch).clip(0, 255).astype(int)
    keys, template = np.unique(key, return_inverse=True)
    lengths = score.end - score.start + 1e-3
    pitch = np.bincount(template, score.pitch * lengths) / np.bincount(template, lengths)
    owned = [keys // 256 == part for part in range(len(parts))]
    general = np.concatenate(
        [combs(pitch[own], hz, it) for own, it in zip(owned, parts, strict=True)]
    )

    after = times - score.end[:, None]
    gates = np.select(
        [times < score.start[:, None] - _EARLY, after < 0.01, after < RINGING], [0, 1, 0.02]
    )
    playing = np.zeros((len(keys), len(times)))
    np.maximum.at(playing, template, gates)

    templates = general
    noise = normalised((1 / (1 + (hz / _NOISE_CORNERS) ** 2)).astype(np.float32))
    factors = Factors.plain(playing * seen.sum(axis=0), len(noise))
    factors = replace(factors, noise=factors.noise * np.float32(0.02))
    for _ in range(_STEPS):
        factors = improve(seen, templates[:, None, None, None], noise, factors)
        heard = relearn(seen, templates, noise, factors)
        templates = normalised(heard + _PRIOR * heard.sum(axis=1, keepdims=True) * general)
        # The updates keep every factor above zero, which would let a note grow outside its time.
        factors = replace(factors, activation=factors.activation * (playing > 0))
    for spectra, own in zip(result, owned, strict=False):
        spectra[:] = templates[own].T @ factors.activation[own]
    result[-1] = noise.T @ factors.noise
    return result
