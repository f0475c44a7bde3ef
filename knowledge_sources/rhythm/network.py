"""A small stack of dilated convolutions that marks likely beats and downbeats in each frame."""

from pathlib import Path

import numpy as np

from knowledge_sources.fitted import Model
from knowledge_sources.units import Floats

WEIGHTS = Path(__file__).with_name("weights.npz")
DILATIONS = (1, 2, 4, 8, 16, 32, 64, 3, 12, 48)
TAPS = 5
_REACH = TAPS // 2 * (1 + sum(DILATIONS))
_BLOCK = 6000  # Frames at a time, so that memory does not grow with the recording.


def _convolve(model: Model, name: str, frames: Floats, dilation: int) -> Floats:
    kernel = model[f"{name}.weights"]
    padded = np.pad(frames, ((len(kernel) // 2 * dilation,) * 2, (0, 0)))
    result = np.tile(model[f"{name}.biases"], (len(frames), 1))
    for tap, weights in enumerate(kernel):
        result += padded[tap * dilation :][: len(frames)] @ weights
    return result


def dilated_stack(inputs: Floats, model: Model, dilations: tuple[int, ...]) -> Floats:
    """(frames, measures) through a model's residual layers, as (frames, outputs)."""
    state = _convolve(model, "entry", inputs, 1)
    for layer, dilation in enumerate(dilations):
        heard = np.maximum(_convolve(model, f"wide.{layer}", state, dilation), 0)
        state += _convolve(model, f"mix.{layer}", heard, 1)
    return _convolve(model, "exit", state, 1)


def beat_log_odds(inputs: Floats, model: Model) -> Floats:
    """For (frames, measures), the log-odds of a beat, and that such a beat is a downbeat."""
    result = np.empty((len(inputs), 2), np.float32)
    for first in range(0, len(inputs), _BLOCK):
        lead = min(first, _REACH)
        heard = dilated_stack(inputs[first - lead : first + _BLOCK + _REACH], model, DILATIONS)
        result[first : first + _BLOCK] = heard[lead:][:_BLOCK]
    return result
