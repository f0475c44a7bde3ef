"""Trains the drum network on stems that are retuned, coloured and mixed afresh at every step."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from knowledge_sources.rhythm.kit import BANDS, DILATIONS, KIT, band_centres, kit_inputs
from knowledge_sources.units import Floats
from training.beats.model import DilatedStack
from training.descent import descend
from training.drums.material import Stems
from training.sounds.score import gain, pick, wander

STEPS = 10_000
_CHANNELS, _BATCH, _FRAMES = 48, 16, 200
_CENTRES = [band_centres(*each[1:])[1:-1] for each in BANDS]
_OCTAVES = np.log2(np.concatenate(_CENTRES))
_LEVELS = (-2, 1, -5, -4)  # The decibels that give each drum's stem its usual place in a mix.
_USUAL = 0.015  # The mean power, summed over bands, of a recording at the standard level.


def _retunings() -> list[Floats]:
    """Matrices that move a spectrum up or down, for larger and smaller drums."""
    matrices = []
    for ratio in 2 ** np.linspace(-0.4, 0.4, 9):
        matrix, at = np.zeros((len(_OCTAVES),) * 2, np.float32), 0
        for hz in _CENTRES:
            block = slice(at, at := at + len(hz))
            matrix[block, block] = [np.interp(hz / ratio, hz, row) for row in np.eye(len(hz))]
        matrices.append(matrix)
    return matrices


class Mixer:
    """Draws excerpts, with their targets, from stems and from songs that have no drums."""

    def __init__(self, rng: Generator, songs: Sequence[Stems], drumless: Sequence[Floats]) -> None:
        self._rng, self._songs, self._drumless = rng, songs, drumless
        self._retunings = _retunings()
        self._colours = [gain(2 * 4 * wander(rng, _OCTAVES, 0.6)) for _ in range(2000)]

    def _any(self, things: Sequence[Floats]) -> Floats:
        return things[self._rng.integers(len(things))]

    def _frames(self) -> slice:
        first = self._rng.integers(len(self._songs[0].band) - _FRAMES)
        return slice(first, first + _FRAMES)

    def _altered(self, powers: Floats, decibels: float) -> Floats:
        coloured = self._any(self._retunings) * self._any(self._colours) * gain(2 * decibels)
        return powers @ coloured.astype(np.float32)

    def excerpt(self) -> tuple[Floats, Floats]:
        """(frames, bands) powers, and (frames, drums) strokes."""
        rng, frames = self._rng, self._frames()
        song = self._songs[rng.integers(len(self._songs))]
        backing = pick(rng, ("band", "both", "other", "none"), (9, 3, 7, 1))
        mix, strokes = np.zeros_like(song.band[frames]), np.zeros((_FRAMES, len(KIT)), np.float32)
        if backing in ("band", "both"):
            mix += self._altered(song.band[frames], 0)
        if backing in ("both", "other"):
            mix += self._altered(self._any(self._drumless)[self._frames()], 23)
        if rng.random() < {"other": 0.3, "none": 1}.get(backing, 0.85):
            together = rng.normal(-3, 5)
            for drum, level in enumerate(_LEVELS):
                # Some drums come from another groove, so that the ear counts for more than habit.
                own = self._frames() if rng.random() < 0.15 else frames
                if rng.random() < 0.9:
                    mix += self._altered(song.drums[drum, own], rng.normal(level + together, 3))
                    strokes[:, drum : drum + 1] = song.strokes[own, drum : drum + 1]
        # Sounds in one band add in or out of phase.
        mix *= np.exp(rng.uniform(0, 0.5) * rng.random(mix.shape, np.float32))
        level = _USUAL * gain(2 * rng.normal(-2, 5)) / (mix.mean(axis=0).sum() + 1e-4)
        return mix * np.float32(level), strokes


def fit_network(
    songs: Sequence[Stems], drumless: Sequence[Floats], steps: int = STEPS
) -> dict[str, Floats]:
    """The network's layers."""
    torch.manual_seed(0)
    mixer = Mixer(np.random.default_rng(0), songs, drumless)
    network = DilatedStack(2 * len(_OCTAVES), _CHANNELS, len(KIT), DILATIONS)

    def loss() -> torch.Tensor:
        batch = zip(*(mixer.excerpt() for _ in range(_BATCH)), strict=True)
        powers, strokes = (np.stack(each) for each in batch)
        heard = network(torch.from_numpy(kit_inputs(powers))).float()
        return cross_entropy(heard, torch.from_numpy(strokes))

    descend(network, loss, steps, pace=4e-3, decay=0.05)
    return network.arrays()
