"""Strokes of the kick drum, the snare and the hi-hat."""

from collections.abc import Iterator

import numpy as np

from blackboard import Bulk, Claim, Claims, Decline, KnowledgeSource, Tile, Window, knowledge_source
from knowledge_sources.curves import local_maxima, vertex
from knowledge_sources.fitted import load_model
from knowledge_sources.rhythm.kit import KIT, WEIGHTS, stroke_log_odds
from knowledge_sources.spectrum.spectra import loudness
from knowledge_sources.units import FPS, Bools, Floats, Ints
from knowledge_sources.vocabulary import TILE, Kit, Spectrum, Stroke

_NEARBY = 5.0
_PLAYING = 12  # Likely strokes within `_NEARBY` seconds. Slapped strings and consonants give fewer.
_AMID_DRUMS = 1.25  # The network judges each frame, and a stroke's odds are spread over two.


def peaks(log_odds: Floats) -> tuple[Floats, Ints, Floats]:
    """The seconds, row and height of each possible stroke in (drums, frames) log-odds."""
    drums, frames = local_maxima(log_odds, -_AMID_DRUMS, 2)
    return vertex(log_odds, drums, frames) / FPS, drums, log_odds[drums, frames]


def amid_drums(times: Floats, likely: Floats) -> Bools:
    """Which times are near enough `likely` strokes to show that a drummer is playing."""
    dense = likely[(np.abs(likely[:, None] - likely) <= _NEARBY).sum(axis=1) >= _PLAYING]
    # The first and last strokes of a passage have others on only one side.
    return np.asarray((np.abs(times[:, None] - dense) <= _NEARBY / 2).any(axis=1))


@knowledge_source(tile=TILE)
def drum_kit(spectra: Window[Spectrum]) -> Iterator[Claim[Kit]]:
    """Runs a small network that listens for the kick drum, the snare and the hi-hat."""
    heard = spectra.first()
    curves = stroke_log_odds(heard.medium.array, heard.short.array, load_model(WEIGHTS))
    yield Claim(Kit(heard.start, heard.end, "drum_kit", Bulk(curves)), because=heard)


@drum_kit.precondition
def _loudest_first(spectra: Window[Spectrum]) -> float:
    return 0.5 + 0.1 * loudness(spectra)


def _own_peaks(kit: Kit) -> tuple[Floats, Ints, Floats]:
    seconds, drums, heights = peaks(kit.curves.array)
    times, owned = kit.place(seconds)
    return times[owned], drums[owned], heights[owned]


def _likely(kits: Window[Kit]) -> Floats:
    return np.concatenate([times[heights > 0] for times, _, heights in map(_own_peaks, kits)])


@knowledge_source(tile=TILE, margin=1.5 * _NEARBY, essential=True)
def drum_strokes(kits: Window[Kit], tile: Tile) -> Iterator[Claims[Stroke]]:
    """Marks each stroke, but only where there are enough of them to be a drummer's."""
    for kit in kits[tile.owns(kits.start)]:
        times, drums, heights = _own_peaks(kit)
        kept = amid_drums(times, _likely(kits))
        yield Claims(
            Stroke,
            start=times[kept],
            end=times[kept],
            drum=np.array(list(KIT))[drums[kept]].tolist(),
            terms={"drum network": heights[kept].round(2), "drums nearby": _AMID_DRUMS},
            because=kit,
        )


@drum_strokes.precondition
def _drummer(kits: Window[Kit]) -> float | Decline:
    if (count := len(_likely(kits))) < _PLAYING:
        return Decline("no drummer is playing here")
    return count / (count + 50)


DRUMS: tuple[KnowledgeSource, ...] = (drum_kit, drum_strokes)
