"""The network. One set of weights serves every key.

Activations are (batch, channels, steps, keys), stored channels last, and a step is two frames.
Nearly all the work is large matrix products, which a CPU runs far faster than gathers.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from knowledge_sources.notes.salience.features import BANDS_PER_SEMITONE, SEMITONES, WINDOWS
from knowledge_sources.units import KEYS

# Semitones from a key to its harmonics, and to the partials that betray a lower fundamental.
HARMONICS = (-19, -12, -5, 0, 7, 12, 19, 24, 28, 31, 34, 36, 38, 40)
# Semitones to the keys that most often explain a key away, or hand a melody over to it.
RELATIVES = (-12, 12, -1, 1, -19, -24, -2, 2, 19, 24, -7, 7, -28, -5, 5, -31)
DILATIONS = (1, 2, 4, 8, 1, 2, 4, 1)
BELOW, ABOVE = -min(HARMONICS), max(HARMONICS) + KEYS - SEMITONES


def _rows(x: Tensor) -> Tensor:
    """Activations as (batch * steps * keys, channels), without a copy."""
    return x.permute(0, 2, 3, 1).flatten(0, 2)


def _grid(rows: Tensor, batch: int) -> Tensor:
    return rows.view(batch, -1, KEYS, rows.shape[1]).permute(0, 3, 1, 2)


class _StackHarmonics(torch.autograd.Function):
    """(channels, steps, padded semitones) to (harmonics * channels, steps, keys).

    Autograd would fill a whole array of zeros for each harmonic's gradient; this sums in place.
    """

    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        return torch.cat([x.narrow(2, BELOW + shift, KEYS) for shift in HARMONICS])

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        parts = gradient.contiguous().chunk(len(HARMONICS))
        total = gradient.new_zeros(*parts[0].shape[:2], BELOW + SEMITONES + ABOVE)
        for shift, part in zip(HARMONICS, parts, strict=True):
            total.narrow(2, BELOW + shift, KEYS).add_(part)
        return total


class Stem(nn.Module):
    """Finds peaks and changes around each semitone, then gathers each key's harmonics."""

    def __init__(self, width: int, local: int = 16) -> None:
        super().__init__()
        channels = len(WINDOWS) * BANDS_PER_SEMITONE
        self.detect = nn.Conv2d(channels, 3 * local, (4, 3), stride=(2, 1), padding=1)
        self.reduce = nn.Linear(3 * local, local, bias=False)
        self.gather = nn.Linear(len(HARMONICS) * local, width, bias=False)
        self.register = nn.Parameter(torch.zeros(KEYS, width))

    def forward(self, features: Tensor) -> Tensor:
        local = self.reduce.weight @ _rows(self.detect(features).relu_()).T
        padded = functional.pad(local.view(local.shape[0], -1, SEMITONES), (BELOW, ABOVE))
        rows = self.gather(_StackHarmonics.apply(padded).flatten(1).T)
        rows = (rows.view(-1, *self.register.shape) + self.register).flatten(0, 1)
        return _grid(rows, features.shape[0])


class Block(nn.Module):
    """Each key consults its own past and future, and every other key by its interval."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        rank = len(RELATIVES)
        self.time = nn.Conv2d(width, width, (3, 1), padding=(dilation, 0), dilation=(dilation, 1))
        self.summarise = nn.Linear(width, rank, bias=False)
        self.intervals = nn.Parameter(0.01 * torch.randn(rank, 2 * KEYS - 1))
        self.intervals.data[range(rank), [KEYS - 1 + shift for shift in RELATIVES]] = 1
        self.consult = nn.Linear(rank, width, bias=False)
        self.out = nn.Linear(width, width, bias=False)
        nn.init.normal_(self.out.weight, std=0.03)

    def key_to_key(self) -> Tensor:
        """(rank, from, to) weights that depend only on the interval between two keys."""
        keys = torch.arange(KEYS)
        return self.intervals[:, KEYS - 1 + keys[:, None] - keys]

    def forward(self, x: Tensor) -> Tensor:
        rows = _rows(x)
        summary = (self.summarise.weight @ rows.T).relu_().view(len(RELATIVES), -1, KEYS)
        others = torch.bmm(summary, self.key_to_key()).flatten(1)
        hidden = torch.addmm(_rows(self.time(x)), others.T, self.consult.weight.T).relu_()
        return _grid(torch.addmm(rows, hidden, self.out.weight.T), x.shape[0])


class Salience(nn.Module):
    """(batch, 9, frames, SEMITONES) features to onset, sustain and offset logits.

    The number of frames must be even. The result is (batch, 3, frames, KEYS).
    """

    def __init__(self, width: int = 48) -> None:
        super().__init__()
        self.stem = Stem(width)
        self.blocks = nn.Sequential(*(Block(width, dilation) for dilation in DILATIONS))
        self.head = nn.Linear(width, 3 * 2)
        nn.init.constant_(self.head.bias, -4.0)

    def forward(self, features: Tensor) -> Tensor:
        logits = self.head(_rows(self.blocks(self.stem(features))))
        logits = logits.view(features.shape[0], -1, KEYS, 3, 2).permute(0, 3, 1, 4, 2)
        return logits.flatten(2, 3)
