"""Trains the learned chroma, by making it name chords through a head that is then thrown away."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from knowledge_sources.harmony.perceptron import ROTATIONS
from knowledge_sources.harmony.symbols import QUALITIES
from knowledge_sources.harmony.tones import GATHERED, INPUTS, KEYS, semitone_levels
from knowledge_sources.units import Floats, Ints
from training.chords.frames import Labelled, recoloured
from training.descent import descend
from training.sounds.score import pick

STEPS = 5000
_HIDDEN, _CHANNELS = 32, 8
_BATCH, _FRAMES = 16, 40
_WINDOWS = ((-1, 2), (-5, 0), (1, 6), (-14, 0), (1, 15))
_ASKED = np.arange(5, _FRAMES - 5, 3)  # The frames of an excerpt whose chords are asked for.
_NO_CHORD = 12 * len(QUALITIES)


class _Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.entry, self.exit = nn.Linear(INPUTS, _HIDDEN, False), nn.Linear(_HIDDEN, _CHANNELS)
        # Each key's biases lie on a line between those of the octaves, so no key is special.
        self.octaves = nn.Parameter(torch.zeros(7, _HIDDEN))
        nearness = np.maximum(1 - np.abs((KEYS[:, None] - KEYS[0]) / 12 - np.arange(7)), 0)
        self.nearness = torch.tensor(nearness * 4, dtype=torch.float32)
        offsets = np.arange(_FRAMES) - _ASKED[:, None]
        means = [
            ((first <= offsets) & (offsets < stop)) / (stop - first) for first, stop in _WINDOWS
        ]
        self.means = torch.tensor(np.stack(means, axis=1), dtype=torch.float32).flatten(0, 1)
        width = len(_WINDOWS) * _CHANNELS * 12
        self.head = nn.Sequential(
            nn.Linear(width, 64), nn.ReLU(), nn.Linear(64, len(QUALITIES) + 2)
        )
        nn.init.constant_(self.exit.bias, 0.2)

    def chroma(self, inputs: Tensor) -> Tensor:
        hidden = torch.relu(self.entry(inputs) + self.nearness @ self.octaves)
        return torch.unflatten(torch.relu(self.exit(hidden)), 2, (-1, 12)).sum(2).mT

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """The log-odds of each chord and of each bass note, in the asked frames."""
        context = (self.means @ self.chroma(inputs).flatten(2)).reshape(-1, 12)
        turns = torch.eye(12)[:, ROTATIONS.ravel()]
        turned = (context @ turns).reshape(_BATCH * len(_ASKED), -1, 12, 12)
        heard = self.head(turned.transpose(1, 2).flatten(2)).float()
        chords = torch.cat([heard[:, :, 2:].flatten(1), heard[:, :, :1].mean(1)], 1)
        return chords, heard[:, :, 1]


def _batch(rng: Generator, songs: Sequence[Labelled]) -> tuple[Tensor, Ints]:
    levels, truth = [], []
    for song in (pick(rng, songs) for _ in range(_BATCH)):
        first = rng.integers(len(song.bands) - _FRAMES)
        levels.append(semitone_levels(recoloured(rng, song.bands[first : first + _FRAMES])))
        truth.append(song.chords[first + _ASKED])
    inputs = np.stack(levels).take(GATHERED, axis=2).reshape(_BATCH, _FRAMES, len(KEYS), -1)
    return torch.from_numpy(inputs), np.concatenate(truth)


def fit_tones(songs: Sequence[Labelled], steps: int = STEPS) -> dict[str, Floats]:
    """The arrays that `learned_chroma` reads, with each channel scaled to a spread of 1."""
    torch.manual_seed(0)
    rng, network = np.random.default_rng(0), _Network()

    def loss() -> Tensor:
        inputs, truth = _batch(rng, songs)
        root, quality, bass = torch.from_numpy(truth).unbind(1)
        chords, basses = network(inputs)
        chord = torch.where(root < 0, _NO_CHORD, root * len(QUALITIES) + quality)
        lowest = torch.where(root < 0, -100, (root + bass) % 12)
        return cross_entropy(chords, chord) + 0.4 * cross_entropy(basses, lowest)

    descend(network, loss, steps, pace=6e-3, decay=0.05)
    with torch.no_grad():
        sample = torch.cat([network.chroma(_batch(rng, songs)[0]) for _ in range(20)])
        spread = sample.std(dim=(0, 1, 3)) + 1e-2
        arrays = {
            "tones.entry": network.entry.weight.T,
            "tones.register": network.nearness @ network.octaves,
            "tones.exit": network.exit.weight.T / spread,
            "tones.biases": network.exit.bias / spread,
        }
        return {name: array.detach().contiguous().numpy() for name, array in arrays.items()}
