"""Hears the left, the centre and the right of a stereo mix, each by itself."""

from collections.abc import Iterator

import numpy as np

from blackboard import Bulk, Claim, Decline, Tile, Window, knowledge_source
from knowledge_sources.notes.salience.network import pitch_evidence
from knowledge_sources.spectrum.stft import LONG, MEDIUM, SHORT, magnitudes
from knowledge_sources.units import FPS, RATE, Floats
from knowledge_sources.vocabulary import (
    CONTEXT,
    TILE,
    Downmix,
    Recording,
    Side,
    Spectrum,
    Tuning,
)

SIDES = ("left", "centre", "right")
_NARROW = 0.03  # A difference between the channels under this share of their level is mono.


def split_sides(left: Floats, right: Floats, middle: Floats) -> tuple[Floats, Floats, Floats]:
    """The magnitudes at each of the `SIDES`, from those of two channels and of their mean."""
    difference = np.sqrt(np.maximum((left**2 + right**2) / 2 - middle**2, 0))
    lean = left - right
    return np.maximum(lean, 0), np.maximum(middle - difference, 0), np.maximum(-lean, 0)


@knowledge_source(tile=TILE, margin=CONTEXT + LONG / 2 / RATE)
def stereo_sides(
    spectra: Window[Spectrum],
    recording: Window[Recording],
    mix: Window[Downmix],
    tuning: Window[Tuning],
    tile: Tile,
) -> Iterator[Claim[Side]]:
    """Runs the network on what is panned left, on what is panned right, and on the centre."""
    whole, weights = spectra[tile.owns(spectra.start)].first(), np.array(mix.first().weights)
    pair = np.concatenate([each.array[:, :2] for each in recording.samples])
    left, right = ((pair - pair.mean(axis=0)) * (len(weights) * weights[:2])).astype("f4").T
    first, count = round((whole.origin - recording.start[0]) * FPS), whole.long.shape[0]
    signals = left, right, (left + right) / 2
    by_window = [
        split_sides(*(magnitudes(each, window, first=first, count=count) for each in signals))
        for window in (LONG, MEDIUM, SHORT)
    ]
    for side, heard in zip(SIDES, zip(*by_window, strict=True), strict=True):
        sustain = pitch_evidence(*heard, cents=tuning.first().cents)[1].T.astype(np.float16)
        yield Claim(Side(whole.start, whole.end, side, Bulk(sustain)), because=whole)


@stereo_sides.precondition
def _widest_first(
    spectra: Window[Spectrum], recording: Window[Recording], mix: Window[Downmix], tile: Tile
) -> float | Decline:
    if not tile.owns(spectra.start).any():
        return Decline("it is silent here")
    if len(weights := mix.first().weights) < 2:
        return Decline("the recording is mono")
    pair = recording[tile.owns(recording.start)].first().samples.array[::7, :2] * weights[:2]
    width = float(np.std(pair[:, 0] - pair[:, 1]) / (pair.std(axis=0).sum() + 1e-12))
    return 0.3 * min(width, 1) if width >= _NARROW else Decline("the channels are the same here")
