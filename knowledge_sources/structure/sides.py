"""The spectrum in semitones: of the whole mix, and of what is panned to each side of it."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from blackboard import Bulk, Claim, Decline, Tile, Window, knowledge_source
from knowledge_sources.spectrum.stft import MEDIUM, bin_frequencies, magnitudes
from knowledge_sources.units import FPS, LOWEST_KEY, RATE, Floats, hertz
from knowledge_sources.vocabulary import CONTEXT, TILE, Downmix, Recording, Side, Spectrum

SIDES = ("left", "centre", "right")
MIX = "whole"
BANDS = 98
"""Semitones from `LOWEST_KEY` up, so the first are the keys."""


@cache
def _filters() -> Floats:
    centres = hertz(LOWEST_KEY + np.arange(BANDS))
    away = np.abs(bin_frequencies(MEDIUM)[:, None] - centres)
    widths = np.maximum(0.06 * centres, RATE / MEDIUM)
    return np.asarray(np.maximum(1 - away / widths, 0), np.float32)


def semitone_bands(spectrum: Floats) -> Floats:
    """(frames, bins) magnitudes through the medium window as (`BANDS`, frames)."""
    return np.asarray(np.sqrt(np.square(spectrum) @ _filters()).T)


def split_sides(left: Floats, right: Floats, middle: Floats) -> tuple[Floats, Floats, Floats]:
    """The magnitudes at each of the `SIDES`, from those of two channels and of their mean."""
    difference = np.sqrt(np.maximum((left**2 + right**2) / 2 - middle**2, 0))
    lean = left - right
    return np.maximum(lean, 0), np.maximum(middle - difference, 0), np.maximum(-lean, 0)


@knowledge_source(tile=TILE, margin=CONTEXT + MEDIUM / 2 / RATE)
def stereo_sides(
    spectra: Window[Spectrum], recording: Window[Recording], mix: Window[Downmix], tile: Tile
) -> Iterator[Claim[Side]]:
    """Measures each semitone in the mix, and in what is at the left, the centre and the right."""
    whole, weights = spectra[tile.owns(spectra.start)].first(), np.array(mix.first().weights)
    heard = {MIX: whole.medium.array}
    if len(weights) == 2:
        pair = np.concatenate([each.array for each in recording.samples])
        channels = (pair.T * (2 * weights[:, None])).astype(np.float32)
        first, count = round((whole.origin - recording.start[0]) * FPS), len(heard[MIX])
        left, right = (magnitudes(each, MEDIUM, first=first, count=count) for each in channels)
        apart = split_sides(left, right, heard[MIX])
        heard |= dict(zip(SIDES, apart, strict=True))
    for side, spectrum in heard.items():
        bands = Bulk(semitone_bands(spectrum).astype(np.float16))
        yield Claim(Side(whole.start, whole.end, side, bands), because=whole)


@stereo_sides.precondition
def _audible(spectra: Window[Spectrum], tile: Tile) -> float | Decline:
    return 0.3 if tile.owns(spectra.start).any() else Decline("it is silent here")
