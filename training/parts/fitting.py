"""Trains the network to name each note's family, and to put one player's notes close together."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from knowledge_sources.parts.families import FAMILIES
from knowledge_sources.parts.network import DIMENSIONS
from knowledge_sources.units import Floats
from training.descent import descend
from training.parts.mixes import Mix

_WIDTH = 128
_STEPS = 8000
_BATCH = 12  # Mixes.
_MOST_PLAYERS = 5
_REGISTER = 5.0  # Semitones. Streaming hears the register too, so timbre must add to it.


def _streaming_loss(timbre: Tensor, pitch: Tensor, mix: Tensor, player: Tensor) -> Tensor:
    """Each note should be nearest to the mean of its own player's other notes."""
    points = torch.column_stack([timbre, pitch / _REGISTER])
    group = mix * _MOST_PLAYERS + player
    counts = torch.bincount(group, minlength=_BATCH * _MOST_PLAYERS).float()
    sums = torch.zeros(len(counts), points.shape[1]).index_add(0, group, points)
    rivals = mix[:, None] * _MOST_PLAYERS + torch.arange(_MOST_PLAYERS)
    own = (rivals == group[:, None]).float()
    others = counts[rivals] - own
    means = (sums[rivals] - own[:, :, None] * points[:, None]) / others.clamp(min=1)[:, :, None]
    scores = -0.5 * (points[:, None] - means).square().sum(dim=2) - 1e4 * (others < 1)
    known = counts[group] > 2
    return functional.cross_entropy(scores[known], player[known])


def fit(mixes: Sequence[Mix]) -> dict[str, Floats]:
    """The arrays of `weights.npz`."""
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    every = np.concatenate([each.features for each in mixes])
    mean, scale = every.mean(axis=0), every.std(axis=0)
    counts = np.bincount(np.concatenate([each.family for each in mixes]), minlength=len(FAMILIES))
    balance = torch.tensor(counts.mean() / np.maximum(counts, 1), dtype=torch.float32)
    sizes = (len(mean), _WIDTH, _WIDTH // 2, len(FAMILIES) + DIMENSIONS)
    layers = [nn.Linear(*each) for each in pairwise(sizes)]
    network = nn.Sequential(nn.Dropout(0.05), layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])

    def loss() -> Tensor:
        batch = [mixes[row] for row in rng.integers(len(mixes), size=_BATCH)]
        features, family, player = map(np.concatenate, zip(*batch, strict=True))
        mix = np.repeat(np.arange(_BATCH), [len(each.player) for each in batch])
        heard = network(torch.from_numpy((features - mean) / scale)).float()
        named = functional.cross_entropy(
            heard[:, : len(FAMILIES)], torch.from_numpy(family), balance, label_smoothing=0.03
        )
        notes = map(torch.from_numpy, (features[:, -1], mix, player))
        return named + 2 * _streaming_loss(heard[:, len(FAMILIES) :], *notes)

    descend(network, loss, _STEPS, pace=5e-3, decay=0.1)
    model = {"mean": mean, "scale": scale}
    for number, layer in enumerate(layers):
        model[f"weight{number}"] = layer.weight.detach().numpy().T
        model[f"bias{number}"] = layer.bias.detach().numpy()
    return model
