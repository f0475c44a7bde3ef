"""Common frequency modulation: partials that waver together are one sound."""

from collections.abc import Iterator

import numpy as np

from blackboard import Claims, Decline, Tile, Window, knowledge_source
from knowledge_sources.notes.grouping.series import MARGIN, series_of
from knowledge_sources.notes.testimony import doubt, own_cases, testify
from knowledge_sources.units import Floats, Ints
from knowledge_sources.vocabulary import TILE, Case, Partial, Testimony, Tracks, Tuning

_FRAMES = np.arange(2, 14)  # After the attack, and long enough for a cycle of vibrato.
_HARMONICS = 5


def paths(points: Floats, partials: Ints, first: Ints) -> Floats:
    """Cents from the mean, shaped (notes, harmonics, frames); 0 where a partial is not heard.

    `points` has rows of partial, frame and hertz. `partials` is (notes, harmonics).
    """
    stride = int(points[:, 1].max(initial=0)) + len(_FRAMES) + 3
    places = points[:, 0].astype(int) * stride + points[:, 1].astype(int)
    order = np.argsort(places)
    places, hz = np.append(places[order], 2**62), np.append(points[order, 2], np.ones(1))
    wanted = partials[:, :, None] * stride + first[:, None, None] + _FRAMES
    at = places.searchsorted(wanted)
    heard = (places[at] == wanted) & (partials[:, :, None] >= 0)
    cents = 1200 * np.log2(hz[at]) * heard
    mean = cents.sum(axis=2, keepdims=True) / np.maximum(heard.sum(axis=2, keepdims=True), 1)
    return np.asarray((cents - mean) * heard)


def measure(cents: Floats) -> dict[str, Floats]:
    """How far a note's harmonics move together: 1 in step, 0 if unrelated or steady."""
    own = (cents**2).sum(axis=(1, 2))
    shared = ((cents.sum(axis=1) ** 2).sum(axis=1) - own) / (cents.shape[1] - 1)
    size = cents.shape[1] * cents.shape[2]
    return {"together": shared / (own + size)}


@knowledge_source(tile=TILE, margin=MARGIN)
def common_modulation(
    cases: Window[Case],
    partials: Window[Partial],
    tracks: Window[Tracks],
    tuning: Window[Tuning],
    tile: Tile,
) -> Iterator[Claims[Testimony]]:
    """Reports whether each case's partials waver in step."""
    own, tracked = own_cases(cases, tile), tracks[tile.owns(tracks.start)].first()
    rows = partials.rows_of(tracked.partials.array)
    points = tracked.points.array.copy()
    points[:, 0] = rows[points[:, 0].astype(int)]
    harmonics = series_of(own, partials, tuning).rows[:, :_HARMONICS]
    cents = paths(points, harmonics, tracked.frame(own.start))
    yield testify("common_modulation", own, measure(cents))


@common_modulation.precondition
def _tracked(cases: Window[Case], tracks: Window[Tracks], tile: Tile) -> float | Decline:
    return doubt(cases, tile) if tile.owns(tracks.start).any() else Decline("no peaks were tracked")
