"""Shift-invariant PLCA with several instruments and sound states (Benetos and Dixon, 2013).

The model of a log-frequency spectrogram V, for pitch p, instrument s, state q and shift f, is

    V[w, t] ~ sum of P(w - f | p, s, q) P(s | p) P(q | p, t) P(f | p, t) A[p, t],  plus noise,

where the templates are fixed and `A` is P(t) P(p | t). The instrument shares are tied over the
excerpt, which lets every step of EM be two or three matrix products. They are the core's
updates under Kullback-Leibler, whose downward term is one for templates that sum to one.
"""

from dataclasses import dataclass, replace

import numpy as np

from knowledge_sources.factorisation.divergence import KULLBACK_LEIBLER
from knowledge_sources.factorisation.updates import misfit
from knowledge_sources.units import Floats

_TINY = np.float32(1e-9)


@dataclass(frozen=True)
class Factors:
    """The unknowns. Each share sums to one along its second axis."""

    activation: Floats  # (pitches, frames)
    instrument: Floats  # (pitches, instruments)
    state: Floats  # (pitches, states, frames)
    shift: Floats  # (pitches, shifts, frames)
    noise: Floats  # (noise templates, frames)

    @classmethod
    def plain(cls, activation: Floats, noises: int) -> "Factors":
        """A start with one instrument, state and shift, and the noise as loud as the mean pitch."""
        activation = np.asarray(activation / len(activation), np.float32)
        single = np.ones_like(activation)[:, None]
        noise = np.tile(activation.mean(axis=0) + _TINY, (noises, 1))
        return cls(activation, single[:, :, 0], single, single, noise)

    def weights(self) -> Floats:
        """How much of each template sounds: (pitches, states, shifts, frames)."""
        return (self.activation[:, None] * self.state)[:, :, None] * self.shift[:, None]


def normalised(shares: Floats) -> Floats:
    """`shares`, scaled to sum to one along the second axis."""
    shares = shares + _TINY
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def mix_instruments(templates: Floats, shares: Floats) -> Floats:
    """(pitches, instruments, ...) templates as (pitches, ...), by each pitch's shares."""
    flat = templates.reshape(*shares.shape, -1)
    return (shares[:, None] @ flat).reshape(len(shares), *templates.shape[2:])


def improve(
    spectrogram: Floats,
    templates: Floats,
    noise: Floats,
    factors: Factors,
    *,
    sparsity: float = 1.0,
    prior: Floats | float = 0.0,
) -> Factors:
    """One step of EM, which never lowers the likelihood unless `sparsity` or `prior` is set.

    `spectrogram` is (bins, frames), `templates` (pitches, instruments, states, shifts, bins) and
    `noise` (noise templates, bins). Each template sums to one, or is zero where an instrument
    lacks a pitch. Activations are raised to the power `sparsity`, keeping each frame's total.
    `prior` holds the pseudo-counts of a Dirichlet prior on the pitches, shaped like them.
    """
    bins, frames = spectrogram.shape
    mixed = mix_instruments(templates, factors.instrument).reshape(-1, bins)
    weights = factors.weights()
    flat = weights.reshape(-1, frames)
    spectra, amounts = np.concatenate([mixed, noise]).T, np.concatenate([flat, factors.noise])
    cells = misfit(spectrogram, spectra, amounts, KULLBACK_LEIBLER)
    change = cells.on_activations(spectra).up

    instrument = factors.instrument
    if instrument.shape[1] > 1:
        wanted = cells.on_templates(flat).up.T.reshape(len(instrument), -1, 1)
        fit = (templates.reshape(*instrument.shape, -1) @ wanted)[..., 0]
        instrument = normalised(instrument * fit)
    weights *= change[: len(flat)].reshape(weights.shape)
    by_state = weights.sum(axis=2)
    activation = by_state.sum(axis=1) + prior
    if sparsity != 1:
        sharper = activation ** np.float32(sparsity)
        activation = sharper * (activation.sum(axis=0) / (sharper.sum(axis=0) + _TINY))
    return replace(
        factors,
        activation=activation + _TINY,
        instrument=instrument,
        state=normalised(by_state),
        shift=normalised(weights.sum(axis=1)),
        noise=factors.noise * change[len(flat) :] + _TINY,
    )


def relearn(spectrogram: Floats, templates: Floats, noise: Floats, factors: Factors) -> Floats:
    """How much of each bin each of the (pitches, bins) templates explains: their next EM step."""
    rest = noise.T @ factors.noise
    cells = misfit(spectrogram, templates.T, factors.activation, KULLBACK_LEIBLER, rest=rest)
    return np.asarray(templates * cells.on_templates(factors.activation).up.T)
