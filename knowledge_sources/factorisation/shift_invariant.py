"""Shift-invariant PLCA with learned kernels, in one dimension or two (Benetos, 2016).

The model of a log-frequency spectrogram V, for component z, shift f and lag l, is

    V[w, t] ~ sum of kernels[z, w - f, l] impulses[z, f, t - l].

A kernel one frame long is a spectrum that moves in pitch, and a longer one is a patch that also
moves in time. With every shifted copy of a kernel written out as a template, this is KL-NMF with
tied entries, so each step of EM is that of NMF with the pulls on tied entries added up.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from knowledge_sources.factorisation.divergence import FLOOR, KULLBACK_LEIBLER
from knowledge_sources.factorisation.starts import non_negative, random_factor
from knowledge_sources.factorisation.updates import (
    Pull,
    pull_on_activations,
    pull_on_templates,
    step,
)
from knowledge_sources.units import Floats


@dataclass(frozen=True)
class Shifted:
    """Kernels, which each sum to one, and how much of each begins at each shift and frame."""

    kernels: Floats  # (components, bands, lags)
    impulses: Floats  # (components, shifts, frames)
    shifts: Sequence[int]  # In bands, upwards. What is moved past an edge is not heard.

    def model(self) -> Floats:
        """The spectrogram that these would make."""
        return _templates(self) @ _activations(self)


def shift_invariant_plca(
    spectrogram: Floats,
    kernels: int | Floats = 1,
    *,
    shifts: Sequence[int] = (0,),
    length: int = 1,
    sparsity: float = 1.0,
    free: bool = True,
    iterations: int = 100,
    seed: int = 0,
) -> Shifted:
    """Fit kernels that may begin at any frame and any of `shifts` to a (bands, frames) array.

    `kernels` is how many to learn, each `length` frames long, or a (components, bands, lags) array
    to start from, which is held still unless `free`. Before each step the impulses are raised to
    the power `sparsity`: a little over 1 moves the detail out of them and into the kernels.
    """
    spectrogram = non_negative(spectrogram, "spectrogram")
    bands, frames = spectrogram.shape
    if not len(shifts) or np.abs(shifts).max() >= bands:
        raise ValueError(f"shifts must hold one or more numbers within {bands - 1} bands of 0")
    if not isinstance(kernels, np.ndarray):
        kernels = random_factor((kernels, bands, length), spectrogram, seed)
    if kernels.ndim != 3 or kernels.shape[1] != bands or not kernels.size:
        raise ValueError(f"kernels must be (components, {bands}, lags), not {kernels.shape}")
    non_negative(kernels.reshape(len(kernels), -1), "kernels")
    impulses = np.ones((len(kernels), len(shifts), frames), spectrogram.dtype)
    fit = _with_kernels(Shifted(kernels, impulses, shifts), kernels.astype(spectrogram.dtype))
    templates = _templates(fit)
    for _ in range(iterations):
        if sparsity != 1:
            fit = replace(fit, impulses=_sharpened(fit.impulses, sparsity))
        fit = _step_impulses(spectrogram, fit, templates)
        if free:
            fit = _step_kernels(spectrogram, fit, templates)
            templates = _templates(fit)
    return fit


def _step_impulses(spectrogram: Floats, fit: Shifted, templates: Floats) -> Shifted:
    pull = pull_on_activations(spectrogram, templates, _activations(fit), KULLBACK_LEIBLER)
    (components, shifts, frames), lags = fit.impulses.shape, fit.kernels.shape[2]

    def tied(term: Floats) -> Floats:
        by_lag = np.broadcast_to(term, pull.up.shape).reshape(lags, components, shifts, frames)
        total = by_lag[0].copy()
        for lag in range(1, min(lags, frames)):
            total[..., :-lag] += by_lag[lag, ..., lag:]
        return np.asarray(total)

    return replace(fit, impulses=step(fit.impulses, Pull(*map(tied, pull)), KULLBACK_LEIBLER))


def _step_kernels(spectrogram: Floats, fit: Shifted, templates: Floats) -> Shifted:
    pull = pull_on_templates(spectrogram, templates, _activations(fit), KULLBACK_LEIBLER)
    components, bands, lags = fit.kernels.shape

    def tied(term: Floats) -> Floats:
        by_shift = np.broadcast_to(term, pull.up.shape).T.reshape(lags, components, -1, bands)
        total = np.zeros((lags, components, bands), term.dtype)
        for number, shift in enumerate(fit.shifts):
            source, target = _moved(shift, bands)
            total[..., source] += by_shift[:, :, number, target]
        return total.transpose(1, 2, 0)

    return _with_kernels(fit, step(fit.kernels, Pull(*map(tied, pull)), KULLBACK_LEIBLER))


def _with_kernels(fit: Shifted, kernels: Floats) -> Shifted:
    """The scale of `kernels` goes into the impulses, which leaves the model as it was."""
    totals = kernels.sum(axis=(1, 2), keepdims=True) + FLOOR**2
    return Shifted(kernels / totals, fit.impulses * totals, fit.shifts)


def _sharpened(impulses: Floats, power: float) -> Floats:
    totals = impulses.sum(axis=(1, 2), keepdims=True)
    sharper = (impulses / totals) ** power
    return np.asarray(sharper * (totals / sharper.sum(axis=(1, 2), keepdims=True)))


def _moved(shift: int, bands: int) -> tuple[slice, slice]:
    """The bands of a kernel that stay in view under a shift, and where they land."""
    up, down = max(shift, 0), max(-shift, 0)
    return slice(down, bands - up), slice(up, bands - down)


def _templates(fit: Shifted) -> Floats:
    """A column for each lag, component and shift."""
    components, bands, lags = fit.kernels.shape
    copies = np.zeros((lags, components, len(fit.shifts), bands), fit.kernels.dtype)
    by_lag = fit.kernels.transpose(2, 0, 1)
    for number, shift in enumerate(fit.shifts):
        source, target = _moved(shift, bands)
        copies[:, :, number, target] = by_lag[..., source]
    return copies.reshape(-1, bands).T


def _activations(fit: Shifted) -> Floats:
    """A row for each lag, component and shift."""
    lags, frames = fit.kernels.shape[2], fit.impulses.shape[2]
    copies = np.zeros((lags, *fit.impulses.shape), fit.impulses.dtype)
    for lag in range(min(lags, frames)):
        copies[lag, ..., lag:] = fit.impulses[..., : frames - lag]
    return copies.reshape(-1, frames)
