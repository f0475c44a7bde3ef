"""Puts each tile's spectra on the board."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from blackboard import Bulk, Claim, Decline, Tile, Window, knowledge_source
from knowledge_sources.spectrum.downmix import STANDARD_LEVEL
from knowledge_sources.spectrum.recording import mixed
from knowledge_sources.spectrum.stft import LONG, MEDIUM, SHORT, magnitudes
from knowledge_sources.units import FPS, HOP, RATE, Floats
from knowledge_sources.vocabulary import CONTEXT, TILE, Downmix, Hint, Recording, Spectrum
from knowledge_sources.wishes import unheard_because


@knowledge_source(tile=TILE, margin=CONTEXT + LONG / 2 / RATE)
def spectrum(
    recording: Window[Recording], mix: Window[Downmix], hints: Window[Hint], tile: Tile
) -> Iterator[Claim[Spectrum]]:
    """Takes short-time spectra through a long, a medium and a short window."""
    own = recording[tile.owns(recording.start)].first()
    first = round((own.start - CONTEXT - recording.start[0]) * FPS)
    count = math.ceil(own.samples.shape[0] / HOP) + 2 * round(CONTEXT * FPS)

    def samples() -> Floats:
        return np.concatenate([mixed(each, mix.first()) for each in recording])

    def remake(window: int) -> Floats:
        return magnitudes(samples(), window, first=first, count=count)

    heard = samples()
    spectra = (
        Bulk(magnitudes(heard, window, first=first, count=count), remake=partial(remake, window))
        for window in (LONG, MEDIUM, SHORT)
    )
    yield Claim(Spectrum(own.start, own.end, *spectra), because=(own, mix.first()))


@spectrum.precondition
def loudest_first(
    recording: Window[Recording], mix: Window[Downmix], hints: Window[Hint], tile: Tile
) -> float | Decline:
    if edge := unheard_because(hints, tile.start, tile.end):
        return Decline(f"{edge} leaves this out")
    own = recording[tile.owns(recording.start)]
    if not len(own):
        return Decline("the recording does not reach here")
    level = mixed(own.first(), mix.first()).std() / STANDARD_LEVEL if len(mix) else 0.0
    return Decline("it is silent here") if level < 1e-4 else 0.8 + 0.1 * float(level / (1 + level))


def loudness(spectra: Window[Spectrum]) -> float:
    """How much there is to hear in a tile, from 0 to 1, for rating the work on it."""
    level = sum(float(each.short.array[::10].max(axis=1).mean()) for each in spectra)
    return level / (level + STANDARD_LEVEL / 2)
