"""Non-negative matrix factorisation under any beta-divergence, and plain PLCA.

`data` are (bins, frames). Single precision is kept, and is quicker.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from knowledge_sources.factorisation.descent import Factorisation, Factors, descend
from knowledge_sources.factorisation.divergence import KULLBACK_LEIBLER
from knowledge_sources.factorisation.starts import pose
from knowledge_sources.factorisation.updates import loss, update
from knowledge_sources.units import Bools, Floats

_SKETCHED = 12  # Frames for each component that are enough for a sketch,
_STRIDES = (3, 8)  # and how far apart they must and may be.
_SKETCH_STEPS = 80


def nmf(
    data: ArrayLike,
    rank: int | None = None,
    *,
    beta: float = KULLBACK_LEIBLER,
    templates: ArrayLike | None = None,
    activations: ArrayLike | None = None,
    free: ArrayLike = True,
    iterations: int = 50,
    tolerance: float = 1e-4,
    accelerated: bool = True,
    seed: int = 0,
) -> Factorisation:
    """Find `rank` templates and their activations, whose product is near to `data`.

    Both start at random unless given. Given `templates` stay as they are where `free`, one flag
    or one for each of them, is false. If they are fewer than `rank`, free ones make up the number.
    What is given as zero stays zero. See `descend` for when the updates stop. If `accelerated`,
    they have momentum, and long data are first sketched from some of their frames.
    """
    posed = pose(data, rank, templates, activations, seed, beta)
    learning = np.ones(posed.templates.shape[1], bool)
    given = 0 if templates is None else np.shape(templates)[1]
    if np.shape(free) not in ((), (given,)) or not (given or np.all(free)):
        raise ValueError("free must be one flag, or one for each of the templates that are given")
    learning[:given] = free
    start = posed.templates, posed.activations
    if accelerated and iterations > 0 and learning.all():
        start = _sketched(posed.data, start, beta)
    found = _fit(posed.data, start, beta, learning, iterations, tolerance, accelerated)
    return posed.answer(found, beta)


def _fit(
    data: Floats,
    start: Factors,
    beta: float,
    free: Bools | bool,
    iterations: int,
    tolerance: float,
    accelerated: bool = True,
) -> Factorisation:
    zeros = [np.nonzero(factor == 0) for factor in start]

    def advance(templates: Floats, activations: Floats) -> Factors:
        stepped = update(data, templates, activations, beta, free=free)
        for factor, cells in zip(stepped, zeros, strict=True):
            factor[cells] = 0
        return stepped

    return descend(
        advance,
        lambda templates, activations: loss(data, templates, activations, beta),
        start,
        iterations=iterations,
        tolerance=tolerance,
        accelerated=accelerated,
    )


def _sketched(data: Floats, start: Factors, beta: float) -> Factors:
    """A better start, from every few frames: templates take shape there for a part of the cost."""
    rank, frames = start[1].shape
    stride = min(frames // (_SKETCHED * rank), _STRIDES[1])
    if stride < _STRIDES[0] or not all(factor.all() for factor in start):
        return start
    few = np.asfortranarray(data[:, ::stride]), (start[0], start[1][:, ::stride])
    templates, activations, _ = _fit(*few, beta, True, _SKETCH_STEPS, 0.0)
    activations = np.repeat(activations, stride, axis=1)[:, :frames]
    # What the sketch left at nothing would take very many updates to grow.
    sketch = (
        templates + 0.01 * templates.mean(axis=1, keepdims=True),
        np.asfortranarray(activations + 0.1 * activations.mean(axis=1, keepdims=True)),
    )
    return min(start, sketch, key=lambda factors: loss(data, factors[0], factors[1], beta))


class Latent(NamedTuple):
    """PLCA's distributions, and the log-likelihood at each of `Factorisation.losses`."""

    spectra: Floats  # P(bin | component), shaped (bins, components)
    priors: Floats  # P(component)
    times: Floats  # P(frame | component), shaped (components, frames)
    log_likelihoods: Floats


def plca(data: ArrayLike, rank: int, *, iterations: int = 50, seed: int = 0) -> Latent:
    """Take `data` as counts drawn from the sum of P(component) P(bin | it) P(frame | it).

    That is NMF under Kullback-Leibler, whose updates are PLCA's EM but for their scale.
    """
    found = nmf(data, rank, iterations=iterations, seed=seed)
    counts = np.asarray(data, float)
    counts = counts[counts > 0]
    perfect = (counts * np.log(counts / counts.sum())).sum()
    return Latent(
        found.templates / found.templates.sum(axis=0),
        found.shares,
        found.activations / found.activations.sum(axis=1, keepdims=True),
        # After an update the model has the data's sum, so they differ only in their shapes.
        perfect - found.losses[1:],
    )
