"""Makes new mixtures from the clips, on the device that trains."""

import torch
from torch import Tensor
from torch.nn import functional

from knowledge_sources.units import RATE
from training.speech.material import Clips

_ALONE = 0.08  # The share of examples with only speech, and again with only music.
_TAIL = RATE // 2  # Samples in a room's response.


def _gain(decibels: Tensor) -> Tensor:
    return 10 ** (decibels / 20)


def _unit(audio: Tensor) -> Tensor:
    return audio / (audio.square().mean(dim=1, keepdim=True) + 1e-6).sqrt()


class Mixer:
    """Draws `batch` examples of `length` samples at a time."""

    def __init__(self, clips: Clips, device: torch.device, batch: int, length: int) -> None:
        self._speech, self._music = (torch.from_numpy(each).to(device) for each in clips)
        self._device, self._batch, self._length = device, batch, length
        self._hz = torch.fft.rfftfreq(length + _TAIL, 1 / RATE, device=device).clamp(min=20)

    def _uniform(self, low: float, high: float) -> Tensor:
        return torch.empty(self._batch, 1, device=self._device).uniform_(low, high)

    def _normal(self, count: int = 1) -> Tensor:
        return torch.randn(self._batch, count, device=self._device)

    def _chance(self, share: float) -> Tensor:
        return self._uniform(0, 1) < share

    def _curve(self, turns: int, points: int) -> Tensor:
        knots = self._normal(turns + 1)[:, None]
        return functional.interpolate(knots, points, mode="linear", align_corners=True)[:, 0]

    def _played(self, clips: Tensor, speeds: float, waver: float, turns: int) -> Tensor:
        """Excerpts at a speed of their own, which wavers `turns` times a second."""
        wavering = self._curve(turns * self._length // RATE, self._length) * self._chance(0.6)
        speed = (self._uniform(-speeds, speeds) + self._uniform(0, waver) * wavering).exp()
        at = speed.double().cumsum(dim=1)
        last = clips.shape[1] - 4
        at = (at + self._uniform(0, 1) * (last - at[:, -1:]).clamp(min=0)).clamp(max=last)
        rows = torch.randint(len(clips), (self._batch, 1), device=self._device)
        whole, x = at.long(), at.frac().float()
        a, b, c, d = (clips[rows, whole + n].float() for n in range(4))
        cubic = c - a + x * (2 * a - 5 * b + 4 * c - d + x * (3 * (b - c) + d - a))
        return b + 0.5 * x * cubic

    def _recorded(self, audio: Tensor, *, rooms: float, bass: float) -> Tensor:
        """Through a microphone that cuts below up to `bass` hertz, and sometimes a room."""
        size, octaves = self._length + _TAIL, (self._hz / 700).log2()
        places = ((octaves + 5.2) * 56).long()  # Nine octaves on 512 points.
        bumps = self._uniform(0, 5) * self._curve(8, 512)
        bumps += self._uniform(0, 3) * self._curve(30, 512)
        colour = _gain(bumps[:, places] + 1.5 * self._normal() * octaves)
        colour /= 1 + (bass * self._uniform(0, 1) ** 3 / self._hz) ** 4
        colour /= 1 + self._chance(0.12) * (self._hz / self._uniform(3300, 7500)) ** 24
        times = torch.arange(_TAIL, device=self._device) / RATE
        tail = self._normal(_TAIL) * _gain(-60 * times / self._uniform(0.08, 0.7)) * (times > 0.002)
        tail = functional.normalize(tail) * _gain(self._uniform(-24, -2)) * self._chance(rooms)
        response = colour * (1 + torch.fft.rfft(tail, size))
        heard = torch.fft.irfft(torch.fft.rfft(audio, size) * response, size)
        return _unit(heard[:, : self._length])

    def draw(self) -> tuple[Tensor, Tensor]:
        """Speech and music, each (batch, length), whose sum is near the standard level."""
        speech = self._played(self._speech, 0.08, 0.06, 4)
        music = _unit(self._played(self._music, 0.25, 0.004, 10))
        layer = _unit(self._played(self._music, 0.25, 0.004, 10))
        music += layer * self._chance(0.3) * _gain(self._uniform(-12, 0))
        music *= _gain(self._uniform(0, 4) * self._curve(3, self._length))
        speech = self._recorded(speech, rooms=0.35, bass=250)
        music = self._recorded(music, rooms=0.3, bass=200)
        kind = self._uniform(0, 1)
        music *= _gain(6 * self._normal() - 14 * self._chance(0.12)) * (kind > _ALONE)
        speech *= kind < 1 - _ALONE
        level = 0.08 * _gain(4 * self._normal() + self._uniform(-25, 0) * self._chance(0.1))
        scale = level / ((speech + music).square().mean(dim=1, keepdim=True) + 1e-4).sqrt()
        return speech * scale, music * scale
