"""Training a network on practice scenes, with steps that are orthogonalised as in Muon."""

import numpy as np

from knowledge_sources.events.mixtures import Mixer
from knowledge_sources.events.network import Layers, features, gradients
from knowledge_sources.units import Floats

_SCENES, _FRAMES = 6, 320
_MOMENTUM = 0.9
_DECAY = 0.05


def practise(layers: Layers, mixer: Mixer, classes: int, batches: int, rate: float) -> None:
    """Improve `layers` in place on new scenes. The learning `rate` falls over the second half."""
    velocities = [np.zeros_like(layer) for layer in layers]
    for share in np.linspace(2, 0.02, batches).clip(max=1).tolist():
        scenes = [mixer.scene(_FRAMES) for _ in range(_SCENES)]
        inputs = np.stack([features(scene.power, scene.background) for scene in scenes])
        slopes = gradients(layers, inputs, np.stack([scene.states(classes) for scene in scenes]))
        for layer, velocity, slope in zip(layers, velocities, slopes, strict=True):
            velocity *= _MOMENTUM
            velocity += slope
            layer[:-1] *= 1 - share * rate * _DECAY
            layer -= share * rate * _orthogonalised(slope + _MOMENTUM * velocity)


def _orthogonalised(matrix: Floats) -> Floats:
    """Roughly the matrix with all its singular values at 1, by Newton-Schulz steps."""
    matrix = matrix / (np.linalg.norm(matrix) + np.float32(1e-20))
    for _ in range(4):
        gram = matrix.T @ matrix
        matrix = 3.4445 * matrix + matrix @ (2.0315 * gram @ gram - 4.775 * gram)
    return matrix
