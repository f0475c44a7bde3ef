"""Checks a blind learner's data, and gives it somewhere to start."""

import numpy as np
from numpy.typing import ArrayLike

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
