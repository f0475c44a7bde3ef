"""A small network over time that hears each class's sound state. It runs and learns on numpy.

An entry layer, then residual convolutions of three taps, ever further apart, then four scores for
each class. Arrays are shaped (scenes, steps, channels).
"""

from collections.abc import Sequence

import numpy as np

from knowledge_sources.events.background import audible_floor, over_background
from knowledge_sources.events.erb import BANDS
from knowledge_sources.events.mixtures import STATES
from knowledge_sources.units import Bools, Floats, Ints

Layers = list[Floats]
"""Each layer's weights, shaped (inputs + 1, outputs). The last row is the bias."""
DILATIONS = (1, 2, 4, 8, 16)
REACH = sum(DILATIONS)
"""The steps on each side that bear on one."""
_CHANNELS = 64
_COARSE = 10
_INPUTS = 2 * BANDS + _COARSE


def features(power: Floats, background: Floats) -> Floats:
    """Each step's two frames in nepers over the background, and the background's rough shape."""
    excess = np.log(over_background(power, background) + np.float32(0.5)) - np.float32(0.4)
    steps = excess.reshape(*power.shape[:-2], -1, 2 * BANDS)
    floor = np.log(audible_floor(power, background))
    shape = floor.reshape(*floor.shape[:-1], 1, _COARSE, -1).mean(axis=-1)
    shape = (shape - shape.mean(axis=-1, keepdims=True)) / 6
    return np.concatenate([steps / 2, np.broadcast_to(shape, (*steps.shape[:-1], _COARSE))], -1)


def layer_shapes(classes: int) -> list[tuple[int, int]]:
    """The shape of each layer's weights."""
    hidden = [(3 * _CHANNELS + 1, _CHANNELS)] * len(DILATIONS)
    return [(_INPUTS + 1, _CHANNELS), *hidden, (_CHANNELS + 1, classes * (STATES + 1))]


def untrained(classes: int, random: np.random.Generator) -> Layers:
    """Random weights, which expect every class to be absent."""
    layers = [
        random.normal(0, 0.7 / np.sqrt(shape[0]), shape).astype(np.float32)
        for shape in layer_shapes(classes)
    ]
    layers[-1] *= 0.1
    layers[-1][-1, :classes] = 3.5
    return layers


def hear_states(networks: Sequence[Layers], inputs: Floats) -> Floats:
    """The networks' mean probability of each state, shaped (classes, states + 1, steps)."""
    return np.asarray(np.mean([_forward(each, inputs[None])[0][0] for each in networks], axis=0).T)


def gradients(layers: Layers, inputs: Floats, states: Ints) -> Layers:
    """The slope of the mean cross-entropy of the true `states`, shaped (scenes, steps, classes)."""
    chances, read, active = _forward(layers, inputs)
    error = chances - (states[:, :, None] == np.arange(STATES + 1)[:, None])
    error = error.reshape(*states.shape[:2], -1) / np.float32(states.size)
    slopes = [_slope(read[-1], error)]
    back = _product(error, layers[-1][:-1].T)
    for number in range(len(DILATIONS), 0, -1):
        local, gap = back * active[number], DILATIONS[number - 1]
        slopes.append(_slope(read[number], local))
        before, now, after = np.split(_product(local, layers[number][:-1].T), 3, axis=-1)
        back += now
        back[:, :-gap] += before[:, gap:]
        back[:, gap:] += after[:, :-gap]
    slopes.append(_slope(inputs, back * active[0]))
    return slopes[::-1]


def _forward(layers: Layers, inputs: Floats) -> tuple[Floats, list[Floats], list[Bools]]:
    """The probabilities, what each layer read, and which of its units were active."""
    hidden = np.maximum(_dense(inputs, layers[0]), 0)
    read, active = [inputs], [hidden > 0]
    for layer, gap in zip(layers[1:-1], DILATIONS, strict=True):
        taps = np.zeros((*hidden.shape[:2], 3, _CHANNELS), hidden.dtype)
        taps[:, gap:, 0], taps[:, :, 1], taps[:, :-gap, 2] = (
            hidden[:, :-gap],
            hidden,
            hidden[:, gap:],
        )
        read.append(taps.reshape(*hidden.shape[:2], -1))
        change = np.maximum(_dense(read[-1], layer), 0)
        active.append(change > 0)
        hidden = hidden + change
    read.append(hidden)
    scores = _dense(hidden, layers[-1]).reshape(*hidden.shape[:2], STATES + 1, -1)
    chances = np.exp(np.clip(scores - scores[:, :, :1], -30, 30))
    return chances / chances.sum(axis=2, keepdims=True), read, active


def _product(values: Floats, matrix: Floats) -> Floats:
    """As one product of matrices, which is far quicker than one for each scene."""
    return (values.reshape(-1, values.shape[-1]) @ matrix).reshape(*values.shape[:-1], -1)


def _dense(values: Floats, layer: Floats) -> Floats:
    result = _product(values, layer[:-1])
    result += layer[-1]
    return result


def _slope(read: Floats, error: Floats) -> Floats:
    flat = error.reshape(-1, error.shape[-1])
    return np.vstack([read.reshape(len(flat), -1).T @ flat, np.ones(len(flat), flat.dtype) @ flat])
