"""The network: a small U-net over frequency, whose narrowest level looks far along time.

A few minutes of speech are all it has to learn from, so nearly all its weights are shared between
bands. Activations are (batch, channels, frames, bands).
"""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from knowledge_sources.speech.network import BINS

DILATIONS = (1, 2, 4, 8, 16, 5)
_FEATURES = 6
_Pair = tuple[Tensor, Tensor]  # ONNX has no complex numbers.


def _turn(to: _Pair, start: _Pair) -> _Pair:
    """The rotation from one phase to another."""
    return to[0] * start[0] + to[1] * start[1], to[1] * start[0] - to[0] * start[1]


def _shifted(pair: _Pair, frames: int = 0, bins: int = 0) -> _Pair:
    real, imaginary = (functional.pad(each, (bins, -bins, frames, -frames)) for each in pair)
    return real, imaginary


def features(spectra: Tensor) -> Tensor:
    """For each cell: its level, how its frequency glides, and when in the frame it sounds."""
    real, imaginary = spectra[:, 0, :, :-1], spectra[:, 1, :, :-1]
    size = (real * real + imaginary * imaginary + 1e-9).sqrt()
    phase = real / size, imaginary / size
    advance = _turn(phase, _shifted(phase, frames=1))
    glide = _turn(_shifted(advance, frames=-1), advance)
    delay = _turn(phase, _shifted(phase, bins=1))
    loudness = 2 * size**0.3
    turns = [loudness * each for each in (*glide, *delay)]
    return torch.stack([(size.log() + 4.5) / 2, 2 * loudness - 1, *turns], dim=1)


class Block(nn.Module):
    """Each band consults its neighbours' past and future, and a summary of every other band."""

    def __init__(self, width: int, bands: int, dilation: int, rank: int = 16) -> None:
        super().__init__()
        self.near = nn.Conv2d(width, width, 3, padding=(dilation, 1), dilation=(dilation, 1))
        self.summarise = nn.Conv2d(width, rank, 1)
        self.across = nn.Parameter(torch.randn(rank, bands, bands) / bands)
        self.across.data[: rank // 2] += 1 / bands
        self.consult = nn.Conv2d(rank, width, 1, bias=False)
        self.out = nn.Conv2d(width, width, 1, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        far = (self.summarise(x).relu() @ self.across).contiguous(memory_format=torch.channels_last)
        return x + self.out((self.near(x) + self.consult(far)).relu())


class Widen(nn.Module):
    """Doubles the bands, and restores their detail from the way down."""

    def __init__(self, coarse: int, fine: int) -> None:
        super().__init__()
        self.spread = nn.ConvTranspose2d(coarse, fine, (1, 2), stride=(1, 2))
        self.blend = nn.Conv2d(fine, fine, (1, 3), padding=(0, 1))

    def forward(self, x: Tensor, detail: Tensor) -> Tensor:
        joined = self.spread(x) + detail
        return joined + self.blend(joined.relu())


class Listener(nn.Module):
    """(batch, 2, frames, BINS) real and imaginary parts to (batch, frames, BINS) log-odds."""

    def __init__(self, widths: tuple[int, int, int] = (32, 48, 80)) -> None:
        super().__init__()
        fine, middle, coarse = widths
        bands = BINS // 8
        self.fine = nn.Conv2d(_FEATURES, fine, (3, 6), stride=(1, 2), padding=(1, 2))
        self.middle = nn.Conv2d(fine, middle, (1, 4), stride=(1, 2), padding=(0, 1))
        self.coarse = nn.Conv2d(middle, coarse, (1, 4), stride=(1, 2), padding=(0, 1))
        self.register = nn.Parameter(torch.zeros(coarse, 1, bands))
        self.blocks = nn.Sequential(*(Block(coarse, bands, each) for each in DILATIONS))
        self.to_middle, self.to_fine = Widen(coarse, middle), Widen(middle, fine)
        self.head = nn.Conv2d(fine, 2, 3, padding=1)

    def forward(self, spectra: Tensor) -> Tensor:
        fine = self.fine(features(spectra).contiguous(memory_format=torch.channels_last)).relu()
        middle = self.middle(fine).relu()
        coarse = self.coarse(middle)
        coarse = self.blocks(coarse + self.register.to(coarse.dtype))
        pairs = self.head(self.to_fine(self.to_middle(coarse, middle), fine).relu())
        odds = pairs.permute(0, 2, 3, 1).flatten(2)
        return torch.cat([odds, odds[..., -1:]], dim=2)


def export(model: Listener, path: Path) -> None:
    """Write the ONNX file that the product runs."""
    copy = Listener()
    copy.load_state_dict(model.state_dict())
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.onnx.export(
        copy.eval(),
        (torch.zeros(1, 2, 64, BINS),),
        unfinished := path.with_suffix(".part"),
        input_names=["spectra"],
        output_names=["odds"],
        dynamic_axes={"spectra": {2: "frames"}, "odds": {1: "frames"}},
        dynamo=False,
    )
    unfinished.replace(path)
