"""Trains the beat network, and fits the weights of belief in a beat."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from blackboard.belief import Weights
from knowledge_sources.fitted import Model
from knowledge_sources.harmony.chroma import fold, pitch_bands
from knowledge_sources.rhythm.accents import CHANGES, LEVELS, measure_accents
from knowledge_sources.rhythm.beats import MEASURES, find_beats, network_inputs
from knowledge_sources.rhythm.network import DILATIONS
from knowledge_sources.spectrum.stft import LONG, MEDIUM, SHORT, magnitudes
from knowledge_sources.units import FPS, Floats, Ints
from training.beats.model import DilatedStack
from training.chords.material import Example
from training.descent import descend
from training.sounds.score import pick, wander

STEPS = 7000
_CHANNELS, _BATCH, _FRAMES = 32, 6, 900
_SPREAD = 1.2  # The standard deviation of a beat's target, in frames.
_TOLERANCE = 0.07


class Labelled(NamedTuple):
    """A song's accents and chroma, the network's inputs, and its beats with their numbers."""

    accents: Floats
    chroma: Floats
    inputs: Floats
    beats: Floats
    numbers: Ints


def labelled(example: Example) -> Labelled:
    long, medium, short = (magnitudes(example.audio, n) for n in (LONG, MEDIUM, SHORT))
    accents, chroma = measure_accents(medium, short), fold(pitch_bands(long, medium, short))
    inputs = network_inputs(accents, chroma)
    return Labelled(accents, chroma, inputs, example.beats, example.numbers)


def _excerpt(rng: Generator, song: Labelled) -> tuple[Floats, Floats]:
    """Inputs at a slightly different speed and colour, with their beat and downbeat targets."""
    speed = rng.uniform(0.92, 1.08)
    first = np.clip(rng.uniform(-100, len(song.inputs) - 0.9 * _FRAMES), 0, None)
    frames = min(first, len(song.inputs) - 1 - speed * _FRAMES) + speed * np.arange(_FRAMES)
    inputs = song.inputs[np.rint(frames).astype(int)]
    bands = np.arange(inputs.shape[1])
    inputs *= np.exp(rng.normal(0, 0.2) + 0.2 * wander(rng, bands, 0.4))
    levels = inputs[:, :-CHANGES][:, LEVELS]
    levels += 0.12 * wander(rng, bands[: levels.shape[1]], 0.3)
    if rng.random() < 0.08:  # Chroma may be left out.
        inputs[:, -CHANGES:] = 0

    targets = np.zeros((_FRAMES, 2), np.float32)
    if len(song.beats):
        distances = np.abs(np.rint(frames)[:, None] - song.beats * FPS)
        targets[:, 0] = np.exp(-0.5 * np.minimum(distances.min(axis=1) / _SPREAD, 8) ** 2)
        targets[:, 1] = song.numbers[distances.argmin(axis=1)] == 1
    return inputs, targets


def fit_network(songs: Sequence[Labelled], steps: int = STEPS) -> dict[str, Floats]:
    """The network's layers."""
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    network = DilatedStack(songs[0].inputs.shape[1], _CHANNELS, 2, DILATIONS)

    def loss() -> torch.Tensor:
        batch = zip(*(_excerpt(rng, pick(rng, songs)) for _ in range(_BATCH)), strict=True)
        inputs, targets = (torch.from_numpy(np.stack(each)) for each in batch)
        beat, downbeat = network(inputs).float().unbind(2)
        on_beat, on_downbeat = targets.unbind(2)
        return cross_entropy(beat, on_beat) + cross_entropy(downbeat, on_downbeat, on_beat)

    descend(network, loss, steps, pace=4e-3, decay=0.1)
    return network.arrays()


def fit_belief(songs: Sequence[Labelled], model: Model) -> Weights:
    """Weights for the chance that a beat is within 70 ms of a true one."""
    found = [find_beats(song.accents, song.chroma, model) for song in songs]
    right = [
        (np.abs(beats.times[:, None] - song.beats) < _TOLERANCE).any(axis=1)
        for song, beats in zip(songs, found, strict=True)
    ]
    measures = {name: np.hstack([beats.measures[name] for beats in found]) for name in MEASURES}
    return Weights.fit(measures, np.hstack(right))
