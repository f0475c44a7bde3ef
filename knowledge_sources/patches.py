"""Finds a sound that keeps coming back, such as a footstep, by PLCA shifted in time and pitch.

No profile holds these knowledge sources: pass `PATCHES` as `extra`.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from blackboard import Claim, Claims, Decline, Window, knowledge_source
from knowledge_sources.curves import local_maxima, moving_mean
from knowledge_sources.factorisation.shift_invariant import Shifted, shift_invariant_plca
from knowledge_sources.factorisation.starts import unlike_frames
from knowledge_sources.notes.blind.sample import enough_sound, sampled_tiles
from knowledge_sources.spectrum.log_frequency import PITCHES, STEPS, log_spectrogram
from knowledge_sources.spectrum.spectra import loudness
from knowledge_sources.units import FPS, Floats, Ints, hertz
from knowledge_sources.vocabulary import CONTEXT, TILE, Occurrence, Patch, Spectrum

SEMITONES = 2
"""The width of a band."""
CENTRES = PITCHES.reshape(-1, SEMITONES * STEPS).mean(axis=1)
"""The pitch of each band."""
_SHIFTS = range(-1, 2)
_SPARSITY = 1.15
_LEAD = 2  # The frames of a patch before its attack.
_ALIKE = 0.5  # The least correlation of an occurrence with its patch.
_LEAST_SHARE = 0.4  # Of the sound under a patch, or it would also be found in its rivals.
_RECURRING = 3
_MOST_PATCHES = 8


class Matches(NamedTuple):
    """For each place where a kernel sounds: which, when, how shifted, and their correlation."""

    kernel: Ints
    attack: Ints
    stop: Ints
    shift: Ints
    likeness: Floats


def foreground(spectrum: Spectrum) -> Floats:
    """A tile's (bands, frames) above what each band usually holds, on a square-root scale."""
    fine = log_spectrogram(spectrum.long.array, spectrum.medium.array)
    coarse = np.sqrt(fine.reshape(len(CENTRES), -1, fine.shape[1]).mean(axis=1))
    usual = np.median(coarse[:, spectrum.own], axis=1, keepdims=True)
    return np.asarray(np.maximum(coarse - usual, 0))


def learn_patches(seen: Floats, count: int, length: int) -> Shifted:
    """`count` kernels of `length` frames, grown from the most unlike of the sharpest attacks."""
    rise = np.maximum(np.diff(seen, axis=1, prepend=seen[:, :1]), 0).sum(axis=0, keepdims=True)
    _, attacks = local_maxima(rise, rise.max() / 5, length // 2)
    excerpts = _excerpts(seen, np.maximum(attacks - _LEAD, 0), length)
    start = unlike_frames(excerpts.reshape(len(attacks), -1).T, count).T.reshape(count, -1, length)
    return shift_invariant_plca(seen, start, shifts=_SHIFTS, sparsity=_SPARSITY, iterations=30)


def matches(seen: Floats, fit: Shifted) -> Matches:
    """The peaks of a fit's impulses, and how like its kernel the sound is at each."""
    length, whole, rows = fit.kernels.shape[2], fit.model(), []
    for number, (kernel, impulses) in enumerate(zip(fit.kernels, fit.impulses, strict=True)):
        amounts = 3 * moving_mean(impulses, 1)
        _, frames = local_maxima(amounts.sum(axis=0, keepdims=True), 1e-6, max(length // 2, 2))
        # Another patch that sounds at the same time is no fault in this one.
        others = whole - Shifted(kernel[None], impulses[None], fit.shifts).model()
        heard, left = (_excerpts(each, frames, length) for each in (seen, seen - others))
        swell = kernel.sum(axis=0)
        attack = int(np.argmax(swell >= swell.max() / 2))
        for frame, amount, excerpt, own in zip(frames, amounts.T[frames], heard, left, strict=True):
            shift = round(amount @ np.array(fit.shifts) / amount.sum())
            moved = np.roll(kernel, shift, axis=0)
            if amount.sum() * np.vdot(moved, moved) > _LEAST_SHARE * np.vdot(moved, excerpt):
                rows.append((number, frame, attack, shift, np.vdot(_contour(moved), _contour(own))))
    *counts, likeness = np.array(rows).reshape(-1, 5).T
    which, begins, lead, shifts = (column.astype(int) for column in counts)
    return Matches(which, begins + lead, begins + length, shifts, likeness.clip(0, 1))


def _excerpts(seen: Floats, frames: Ints, length: int) -> Floats:
    windows = sliding_window_view(np.pad(seen, ((0, 0), (0, length))), length, axis=1)
    return windows[:, frames].transpose(1, 0, 2)


def _contour(patch: Floats) -> Floats:
    """How each band changes: a steady noise has the right colour to match a patch by chance."""
    change = patch - patch.mean(axis=1, keepdims=True)
    return np.asarray(change / (np.linalg.norm(change) + 1e-12))


@knowledge_source
def patches(
    spectra: Window[Spectrum], *, count: int = 1, seconds: float = 0.3
) -> Iterator[Claim[Patch]]:
    """Learns short sounds that keep coming back, such as footsteps."""
    tiles, length = sampled_tiles(spectra), round(seconds * FPS)
    seen = np.hstack([foreground(each)[:, each.own] for each in tiles])
    fit = learn_patches(seen, count, length)
    found = matches(seen, fit)
    times = np.bincount(found.kernel[found.likeness >= _ALIKE], minlength=count)
    for number, row in enumerate(np.argsort(-times, kind="stable"), 1):
        if times[row] >= _RECURRING:
            energy = np.square(fit.kernels[row]).sum(axis=1).cumsum()
            low, high = hertz(CENTRES[energy.searchsorted(energy[-1] * np.array([0.1, 0.9]))])
            patch = Patch(number, length / FPS, round(low), round(high), fit.kernels[row])
            yield Claim(patch, because=tiles)


@patches.precondition
def _learnable(spectra: Window[Spectrum], count: int, seconds: float) -> float | Decline:
    if not (1 <= count <= _MOST_PATCHES and 0.1 <= seconds <= CONTEXT):
        raise ValueError(f"count must be 1 to {_MOST_PATCHES}, and seconds 0.1 to {CONTEXT:g}")
    return enough_sound(spectra)


@knowledge_source(tile=TILE)
def occurrences(learned: Window[Patch], spectra: Window[Spectrum]) -> Iterator[Claims[Occurrence]]:
    """Marks each place where a learned patch sounds."""
    spectrum, kernels = spectra.first(), np.array([patch.shape for patch in learned])
    seen = foreground(spectrum)
    fit = shift_invariant_plca(
        seen, kernels, shifts=_SHIFTS, sparsity=_SPARSITY, free=False, iterations=20
    )
    found = matches(seen, fit)
    start, owned = spectrum.place(found.attack / FPS)
    row, likeness = found.kernel[owned], np.round(found.likeness[owned], 2)
    yield Claims(
        Occurrence,
        start=start[owned],
        end=spectrum.place(found.stop[owned] / FPS)[0],
        patch=learned.number[row],
        semitones=found.shift[owned] * SEMITONES,
        likeness=likeness,
        belief=likeness,
        threshold=_ALIKE,
        because=(learned[row], spectrum),
    )


@occurrences.precondition
def _something_recurs(learned: Window[Patch], spectra: Window[Spectrum]) -> float | Decline:
    if not len(learned):
        return Decline(f"no sound came back {_RECURRING} times")
    return 0.5 * loudness(spectra)


PATCHES = (patches, occurrences)
