"""The background model: the steady spectrum that events are heard against."""

import numpy as np

from knowledge_sources.units import Floats

_BLOCK = 8  # Frames that are averaged before asking which are quiet.
_DEPTH = 10 ** (-50 / 10)
_SILENCE = 1e-16


def steady_background(power: Floats) -> Floats:
    """The mean spectrum of a spectrogram's quiet moments, which need be only a tenth of it.

    Digital silence says nothing of the noise, so it is passed over unless there is much of it.
    """
    size = min(_BLOCK, len(power))
    blocks = power[: len(power) // size * size].reshape(-1, size, power.shape[1]).mean(axis=1)
    if (sounding := blocks.max(axis=1) > _SILENCE).mean() > 0.7:
        blocks = blocks[sounding]
    rough = np.quantile(blocks, 0.15, axis=0) + _SILENCE
    excess = (blocks / rough).mean(axis=1)
    return np.asarray(blocks[excess <= 1.15 * np.quantile(excess, 0.1)].mean(axis=0), np.float32)


def audible_floor(power: Floats, background: Floats) -> Floats:
    """The background, raised where it is over 50 dB under the sound's peak, as in a clean edit."""
    peak = power.mean(axis=-1).max(axis=-1)
    return np.asarray(background + _DEPTH * peak[..., None] + _SILENCE, np.float32)


def over_background(power: Floats, background: Floats) -> Floats:
    """Power as a multiple of the background. What is missing from a band counts as background."""
    floor = audible_floor(power, background)[..., None, :]
    return np.asarray((power + (floor - background[..., None, :])) / floor)
