"""Benetos's event model: PLCA with fixed templates, whose sound states follow an HMM.

    V(w, t) = P(t) sum over s, c, q of  P(w | q, c, s) P(s | t) P(c | s, t) P(q | s, t)

for class s, exemplar c and sound state q, with one more template for the background. Benetos,
Lafay, Lagrange and Plumbley, "Detection of overlapping acoustic events using a
temporally-constrained probabilistic model", ICASSP 2016.
"""

from typing import NamedTuple

import numpy as np

from knowledge_sources.curves import moving_mean
from knowledge_sources.events.background import audible_floor, over_background
from knowledge_sources.events.erb import by_step
from knowledge_sources.events.mixtures import STATES
from knowledge_sources.factorisation.divergence import FLOOR, KULLBACK_LEIBLER, ratio
from knowledge_sources.factorisation.hmm import posteriors
from knowledge_sources.factorisation.updates import update
from knowledge_sources.units import Floats

_ORDER = np.array([[0.80, 0.18, 0.02], [0.02, 0.88, 0.10], [0.10, 0.02, 0.88]], np.float32)
_QUIET = 1.25  # Steps under this multiple of the background's power are left to it.
_AROUND = 8  # The steps on each side whose classes a step leans towards.


class Decomposition(NamedTuple):
    """The model's distributions. Steps are the last axis.

    `strength` is P(t) P(s | t), as a multiple of the background. `exemplars` is P(c | s, t),
    and `states` is P(q | s, t).
    """

    strength: Floats
    exemplars: Floats
    states: Floats


def state_templates(power: Floats) -> Floats:
    """One event's magnitude spectra, shaped (states, bands): its thirds, refined by PLCA."""
    data = np.sqrt(power.T / max(power.max(), 1e-30)) + np.float32(1e-6)
    thirds = np.arange(len(power)) * STATES // len(power) == np.arange(STATES)[:, None]
    activations = (thirds + 0.05).astype(np.float32)
    templates = data @ activations.T
    for _ in range(5):
        templates, activations = update(data, templates, activations, KULLBACK_LEIBLER)
    return np.asarray((templates / templates.sum(axis=0)).T)


def decompose(
    power: Floats, background: Floats, templates: Floats, *, iterations: int = 16
) -> Decomposition:
    """Explain a spectrogram by `templates`, shaped (classes, exemplars, states, bands).

    Everything is divided by the background, so that the bands count by how well they are heard.
    Its mean is then taken off, and a flat template explains the flicker that is left.
    """
    classes, count, _, bands = templates.shape
    whitened = templates / np.sqrt(audible_floor(power, background))
    whitened /= whitened.sum(axis=-1, keepdims=True)
    dictionary = np.ascontiguousarray(whitened.reshape(-1, bands).T, np.float32)
    every = by_step(over_background(power, background)).T
    loud = np.flatnonzero(every.mean(axis=0) > _QUIET)
    data = np.sqrt(np.maximum(every[:, loud] - 1, 0) + np.float32(0.05)) / np.float32(bands)

    def spread(values: Floats, elsewhere: float) -> Floats:
        whole = np.full((*values.shape[:-1], every.shape[1]), elsewhere, np.float32)
        whole[..., loud] = values
        return whole

    rest = np.full(len(loud), 0.4, np.float32)
    strength = np.tile(data.sum(axis=0) / (2 * classes), (classes, 1))
    exemplars = np.full((classes, count, len(loud)), 1 / count, np.float32)
    states = np.full((classes, STATES, len(loud)), 1 / STATES, np.float32)
    for iteration in range(iterations if len(loud) else 0):
        joint = (strength[:, None] * exemplars)[:, :, None] * states[:, None]
        misfit = ratio(data, dictionary @ joint.reshape(-1, len(loud)) + rest / bands)
        joint *= (dictionary.T @ misfit).reshape(joint.shape)
        rest *= misfit.mean(axis=0)
        by_exemplar, by_state = joint.sum(axis=2) + FLOOR, joint.sum(axis=1) + FLOOR
        strength = by_state.sum(axis=1)
        states = by_state / strength[:, None]
        # Raising to a power makes a step choose few exemplars, as in the paper. So it does for the
        # classes, where the power is of their strength nearby, because an event lasts.
        exemplars = _shares(by_exemplar * np.sqrt(np.sqrt(by_exemplar)), axis=1)
        nearby = moving_mean(spread(strength, 0), _AROUND)[:, loud] + FLOOR
        strength = _shares(strength * nearby**0.25, axis=0) * strength.sum(axis=0)
        if iteration == iterations // 2:
            states = posteriors(states, _ORDER)
    return Decomposition(
        spread(strength, 0), spread(exemplars, 1 / count), spread(states, 1 / STATES)
    )


def _shares(values: Floats, axis: int) -> Floats:
    return np.asarray(values / values.sum(axis=axis, keepdims=True))
