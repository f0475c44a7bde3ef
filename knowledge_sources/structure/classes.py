"""Sorts bars into classes of repeats, and finds the classes that are others transposed."""

from typing import NamedTuple

import numpy as np

from knowledge_sources.structure.rolls import likeness, transposed
from knowledge_sources.units import Bools, Floats, Ints

_SHIFTS = sorted({*range(-12, 13)} - {0}, key=abs)


class Transposition(NamedTuple):
    """A class is the class `origin`, so many `semitones` higher."""

    origin: int
    semitones: int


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
    clusters = fcluster(linkage(np.maximum(pairs, 0), "average"), tolerance, "distance")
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
