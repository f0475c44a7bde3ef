"""The beat and drum networks in PyTorch, for training."""

import torch
from torch import Tensor, nn

from knowledge_sources.rhythm.network import TAPS
from knowledge_sources.units import Floats


class Convolution(nn.Conv2d):
    """Over time. As an image one row high, with channels last, it trains fastest on a CPU."""

    def __init__(self, inputs: int, outputs: int, taps: int = 1, dilation: int = 1) -> None:
        padding = (0, taps // 2 * dilation)
        super().__init__(inputs, outputs, (1, taps), padding=padding, dilation=(1, dilation))


class DilatedStack(nn.Module):
    """From (songs, frames, measures) to (songs, frames, outputs)."""

    def __init__(
        self, measures: int, channels: int, outputs: int, dilations: tuple[int, ...]
    ) -> None:
        super().__init__()
        self.entry = Convolution(measures, channels, TAPS)
        self.wide = nn.ModuleList(Convolution(channels, channels, TAPS, d) for d in dilations)
        self.mix = nn.ModuleList(Convolution(channels, channels) for _ in dilations)
        self.exit = Convolution(channels, outputs)

    def forward(self, inputs: Tensor) -> Tensor:
        state = self.entry(inputs[:, None].permute(0, 3, 1, 2))
        for wide, mix in zip(self.wide, self.mix, strict=True):
            state = state + mix(torch.relu(wide(state)))
        return torch.transpose(self.exit(state)[:, :, 0], 1, 2)

    def arrays(self) -> dict[str, Floats]:
        """The weights as `dilated_stack` reads them."""
        arrays = {}
        for name, layer in self.named_modules():
            if isinstance(layer, Convolution) and layer.bias is not None:
                kernel = layer.weight.detach()[:, :, 0].permute(2, 1, 0)
                arrays[f"{name}.weights"] = kernel.contiguous().numpy()
                arrays[f"{name}.biases"] = layer.bias.detach().numpy()
        return arrays
