"""Stems at the input's own rate, a block at a time, from templates that were learned at `RATE`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from knowledge_sources.factorisation.nmf import nmf
from knowledge_sources.separation.blocks import with_margins
from knowledge_sources.separation.frames import shares, to_signals, to_spectra
from knowledge_sources.separation.one_channel.sample import HZ, WINDOW
from knowledge_sources.spectrum.stft import quick_size
from knowledge_sources.units import RATE, Floats

_MOST_VALUES = 2**22  # Samples in a block, over all stems and channels.
_STEPS = 30


def component_stems(
    blocks: Iterable[Floats],
    rate: float,
    templates: Floats,
    groups: Sequence[Sequence[int]],
    beta: float,
) -> Iterator[Floats]:
    """Split blocks shaped (samples, channels) into (stems, samples, channels) that add up to them.

    Each stem is a group of the `templates`' columns, and takes their share of the model in each
    cell. Each frame is fitted by itself, so no seam shows.
    """
    blocks = iter(blocks)
    if (first := next(blocks, None)) is None:
        return
    hop = quick_size(WINDOW / 2 * rate / RATE, 16)  # A window lasts as long as in learning.
    hz = np.fft.rfftfreq(2 * hop, 1 / rate)
    band = slice(hz.searchsorted(HZ[0] - 1), hz.searchsorted(HZ[-1] + 1))
    native = np.stack([np.interp(hz[band], HZ, each) for each in templates.T], axis=1)
    native = native.astype(np.float32)
    size = hop * max(_MOST_VALUES // (hop * max(len(groups), 4) * first.shape[1]), 4)
    for samples, own in with_margins(chain([first], blocks), size, hop):
        spectra = to_spectra(samples.T, 2 * hop)
        masks = _masks(np.abs(spectra[band]).mean(axis=1), native, groups, beta, band, len(hz))
        stems = np.empty((len(groups), own.stop - own.start, samples.shape[1]), np.float32)
        for row, stem in enumerate(stems[1:], 1):
            stem[:] = to_signals(masks[:, row, None] * spectra, len(samples)).T[own]
        stems[0] = samples[own] - stems[1:].sum(axis=0)
        yield stems


def _masks(
    heard: Floats,
    templates: Floats,
    groups: Sequence[Sequence[int]],
    beta: float,
    band: slice,
    bins: int,
) -> Floats:
    """(bins, groups, frames) shares. Above the `band`, they follow its highest octave."""
    start = np.tile(heard.sum(axis=0) / templates.sum(), (templates.shape[1], 1))
    # Momentum and early stopping would make a frame's fit depend on the rest of its block.
    fit = partial(nmf, beta=beta, free=False, iterations=_STEPS, tolerance=0, accelerated=False)
    gains = fit(heard, templates=templates, activations=start).activations
    models = np.stack([templates[:, rows] @ gains[rows, :] for rows in groups], axis=1)
    masks = np.empty((bins, *models.shape[1:]), np.float32)
    masks[band] = shares(models)
    masks[: band.start] = masks[band.start]
    masks[band.stop :] = shares(models[len(models) // 2 :].sum(axis=0, keepdims=True))
    return masks
