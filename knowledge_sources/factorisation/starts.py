"""Checks a factorisation's data, and gives it somewhere to start."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from knowledge_sources.factorisation.descent import Factorisation
from knowledge_sources.factorisation.divergence import FLOOR
from knowledge_sources.units import Floats


def non_negative(data: ArrayLike, name: str) -> Floats:
    """`data` as a matrix of floats. Single precision is kept."""
    if np.iscomplexobj(matrix := np.asarray(data)):
        raise ValueError(f"{name} must be real: take magnitudes first")
    matrix = matrix.astype(np.float32 if matrix.dtype == np.float32 else float, copy=False)
    if matrix.ndim != 2 or not matrix.size:
        raise ValueError(f"{name} must have two axes and not be empty, but is {matrix.shape}")
    if not 0 <= matrix.min() <= matrix.max() < np.inf:
        raise ValueError(f"{name} must be finite and not negative")
    return matrix


def random_factor(shape: tuple[int, ...], like: Floats, seed: int) -> Floats:
    """Values from a half to one, with the precision of `like`."""
    return np.random.default_rng(seed).uniform(0.5, 1, shape).astype(like.dtype)


def unlike_frames(data: Floats, count: int) -> Floats:
    """`count` frames of unit length, each the worst matched by any one of those before it.

    A little of the mean frame is added, as multiplicative updates cannot leave zero.
    """
    lengths = np.linalg.norm(data, axis=0) + FLOOR
    shapes = data / lengths
    likeness = np.zeros_like(lengths)
    chosen = []
    for _ in range(count):
        chosen.append((lengths * (1 - likeness)).argmax())
        likeness = np.maximum(likeness, shapes[:, chosen[-1]] @ shapes)
    start = shapes[:, chosen] + 0.05 * shapes.mean(axis=1, keepdims=True) + FLOOR
    return np.asarray(start / np.linalg.norm(start, axis=0))


@dataclass(frozen=True)
class Posed:
    """Data divided by their mean, `scale`, so that no level overflows; and a start for them."""

    data: Floats
    templates: Floats
    activations: Floats
    scale: float

    def answer(self, found: Factorisation, beta: float) -> Factorisation:
        """A factorisation of the scaled data, as one of the data that were given."""
        activations = found.activations * self.scale
        return Factorisation(found.templates, activations, found.losses * self.scale**beta)


def pose(
    data: ArrayLike,
    rank: int | None,
    templates: ArrayLike | None,
    activations: ArrayLike | None,
    seed: int,
    beta: float,
) -> Posed:
    """Check a problem, scale it, and draw at random whatever of its start is not given."""
    data = non_negative(data, "data")
    (bins, frames), kind = data.shape, data.dtype
    known = np.empty((bins, 0)) if templates is None else non_negative(templates, "templates")
    rank = known.shape[1] if rank is None else rank
    if not isinstance(rank, int | np.integer) or rank < max(known.shape[1], 1):
        raise ValueError(f"rank must be a whole number, {max(known.shape[1], 1)} or more")
    if len(known) != bins:
        raise ValueError(f"templates must have the data's {bins} rows, not {len(known)}")
    if not np.isfinite(beta):
        raise ValueError(f"beta must be a number, not {beta}")

    scale = float(data.mean(dtype=np.float64)) or 1.0
    scaled = np.divide(data, scale, order="F")
    if beta <= 0:
        scaled += FLOOR  # A cell of zero would be infinitely far from every model.
    random = np.random.default_rng(seed)
    level = known.mean() if known.any() else 1.0
    drawn = random.uniform(0.1, 1.9, (bins, rank - known.shape[1])) * level
    start: Floats = np.asfortranarray(np.hstack([known, drawn]), kind)
    if activations is None:
        gains = random.uniform(0.1, 1.9, (rank, frames)) / (rank * level)
    elif (gains := non_negative(activations, "activations") / scale).shape != (rank, frames):
        raise ValueError(f"activations must be shaped {(rank, frames)}, not {gains.shape}")
    return Posed(scaled, start, np.asfortranarray(gains, kind), scale)
