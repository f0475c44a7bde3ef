"""Minimum-volume beta-NMF (Leplat, Gillis and Ang, 2020).

It minimises

    divergence(V, W H) + lambda * log det(W'W + delta I),    where each column of W sums to one.

Of all the templates that fit, the least volume has those that hug the data. That makes them unique
if each is heard nearly alone at times, and leaves surplus components empty.
"""

import numpy as np
from numpy.typing import ArrayLike

from knowledge_sources.factorisation.descent import Factorisation, Factors, descend
from knowledge_sources.factorisation.divergence import KULLBACK_LEIBLER
from knowledge_sources.factorisation.starts import pose
from knowledge_sources.factorisation.updates import LEAST, Pull, loss, sweep
from knowledge_sources.units import Floats

WEIGHT = 12.0
EMPTY = 1e-3
"""A component with a smaller share of the model than this is empty."""
_NEWTON_STEPS = 30


def minimum_volume_nmf(
    data: ArrayLike,
    rank: int,
    *,
    beta: float = KULLBACK_LEIBLER,
    weight: float = WEIGHT,
    delta: float = 1.0,
    iterations: int = 200,
    tolerance: float = 1e-6,
    seed: int = 0,
) -> Factorisation:
    """Find at most `rank` templates and their activations. See the result's `shares` for how many.

    Lambda is `weight` times the data's size over `rank`, for data scaled to a mean of 1, so neither
    level nor length matters. More weight empties more components. The default suits magnitude
    spectra under Kullback-Leibler. The `losses` include the volume's term.
    """
    if not 0 <= beta <= 2:
        raise ValueError(f"beta must be from 0 to 2, not {beta}")
    if not (0 < weight < np.inf and 0 < delta < np.inf):
        raise ValueError(f"weight and delta must be above 0, not {weight} and {delta}")
    posed = pose(data, rank, None, None, seed, beta)
    sums = posed.templates.sum(axis=0)
    start = posed.templates / sums, posed.activations * sums[:, None]
    penalty = weight * posed.data.size / rank

    def update(templates: Floats, activations: Floats) -> Factors:
        activations, pull = sweep(posed.data, templates, activations, beta)
        return shrink(templates, pull, beta, penalty, delta), activations

    def objective(templates: Floats, activations: Floats) -> float:
        return loss(posed.data, templates, activations, beta) + penalty * volume(templates, delta)

    found = descend(update, objective, start, iterations=iterations, tolerance=tolerance)
    return posed.answer(found, beta)


def volume(templates: Floats, delta: float) -> float:
    """log det(W'W + delta I), less what it is for templates of nothing."""
    return float(np.linalg.slogdet(_gram(templates, delta) / delta)[1])


def shrink(templates: Floats, pull: Pull, beta: float, penalty: float, delta: float) -> Floats:
    """The templates that sum to one and minimise a bound on the loss, which touches it here.

    The bound is the usual one on the divergence, plus a parabola in each entry over the volume.
    So each entry's change solves a quadratic, given a multiplier for its column's sum. That is
    exact for beta 1 and 2. For others the same form has the bound's slope and curvature.
    """
    inverse = np.linalg.inv(_gram(templates, delta))
    now, up = templates.astype(np.float64), pull.up + 1e-30
    bend = abs(beta - 1) * (pull.down if beta > 1 else up)
    square = bend + 2 * penalty * (now @ np.abs(inverse))
    linear = pull.down - bend - 4 * penalty * (now @ np.maximum(-inverse, 0))
    four = 4 * square * up
    # This multiplier is right if nothing changes. The sum is convex in it, so Newton's steps serve.
    linear += (now * (up - square - linear)).sum(axis=0) / now.sum(axis=0)
    for _ in range(_NEWTON_STEPS):
        root = np.sqrt(linear**2 + four)
        far = root + np.abs(linear)  # Each form of the solution is used where nothing cancels.
        stepped = now * np.where(linear > 0, 2 * up / far, far / (2 * square))
        sums = stepped.sum(axis=0)
        if np.abs(sums - 1).max() < 1e-4:
            break
        linear += (sums - 1) / (stepped / root).sum(axis=0)
    return np.asfortranarray(np.maximum(stepped / sums, LEAST), templates.dtype)


def _gram(templates: Floats, delta: float) -> Floats:
    precise = templates.astype(np.float64)
    return np.asarray(precise.T @ precise + delta * np.eye(templates.shape[1]))
