"""Sorts one layer's bars into classes of repeats, going by the layer and by the whole band.

A distance is a share of how far two bars usually differ, so 0 is identical and 1 is unrelated.
"""

from typing import NamedTuple

import numpy as np

from knowledge_sources.structure.rolls import likeness, transposed
from knowledge_sources.units import Bools, Floats, Ints

OWN = 0.5
"""The weight of the layer's own distance. The rest is the whole band's."""
_DECISIVE = 3.0  # The band never makes bars seem more than this many times as far apart.
_NEIGHBOURS = 0.3
_SHIFTS = sorted({*range(-12, 13)} - {0}, key=abs)


class Transposition(NamedTuple):
    """A class is the class `origin`, so many `semitones` higher."""

    origin: int
    semitones: int


def usual_difference(alike: Floats, playing: Bools, least: float) -> float:
    """How far two bars usually differ. It is at `least` so much, as an ostinato hardly does."""
    among = alike[np.ix_(playing, playing)]
    return max(1 - float(np.median(among)), least) if among.size else least


def with_neighbours(distances: Floats) -> Floats:
    """Bars are nearer if the bars before them, or else the bars after them, are near too."""
    beside = np.full_like(distances, np.inf)
    beside[1:, 1:] = distances[:-1, :-1]
    np.minimum(beside[:-1, :-1], distances[1:, 1:], out=beside[:-1, :-1])
    beside = np.where(np.isinf(beside), distances, beside)
    return np.asarray((1 - _NEIGHBOURS) * distances + _NEIGHBOURS * beside)


def band_share(own: Floats, band: Floats) -> Floats:
    """What the band adds to `OWN * own`. A clear repeat stands, whatever the others play."""
    return np.asarray(np.minimum((1 - OWN) * band, (_DECISIVE - OWN) * own))


def classes_of(distances: Floats, playing: Bools, tolerance: float) -> Ints:
    """Each bar's class, numbered as they first appear, or -1 where it is not `playing`.

    Average linkage makes the repeats transitive: classes join while their mean distance allows.
    """
    from scipy.cluster.hierarchy import fcluster, linkage  # Slow to import.

    found, bars = np.full(len(playing), -1), np.flatnonzero(playing)
    if len(bars) < 2:
        found[bars] = 0
        return found
    pairs = distances[np.ix_(bars, bars)][np.triu_indices(len(bars), 1)]
    clusters = fcluster(linkage(pairs, "average"), tolerance, "distance")
    _, firsts, which = np.unique(clusters, return_index=True, return_inverse=True)
    found[bars] = firsts.argsort().argsort()[which]
    return found


def transpositions(models: Floats, least: float) -> dict[int, Transposition]:
    """The classes whose roll in `models` is an earlier one's at another pitch, `least` alike.

    Of two shifts that fit, the smaller is taken. No two classes get the same transposition.
    """
    used = np.flatnonzero(models.max(axis=(0, 1)) > 0.05)
    models = models[:, :, used[0] : used[-1] + 1].copy() if len(used) else models
    best = np.maximum(likeness(models, models), least)
    shifts = np.zeros(best.shape, int)
    sizes = np.square(models).sum(axis=(1, 2))
    flat = models.reshape(len(models), -1)
    for shift in _SHIFTS:
        shared = flat @ transposed(models, shift).reshape(len(models), -1).T
        alike = 2 * shared / (sizes[:, None] + sizes + 1e-9) - 0.002 * abs(shift)
        shifts[alike > best] = shift
        np.maximum(best, alike, out=best)
    found: dict[int, Transposition] = {}
    for later in range(len(models)):
        earlier = np.flatnonzero(shifts[later, :later])
        for origin in earlier[np.argsort(-best[later, earlier], kind="stable")].tolist():
            moved = Transposition(origin, int(shifts[later, origin]))
            if origin not in found and moved not in found.values():
                found[later] = moved
                break
    return found
