"""The gradient descent that trains the small networks: chroma, beats, drums and timbres."""

from collections.abc import Callable

import torch
from torch import Tensor, nn


def descend(
    network: nn.Module, loss: Callable[[], Tensor], steps: int, *, pace: float, decay: float
) -> None:
    """AdamW over one cycle of the learning rate. Each call of `loss` draws a new batch."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, pace, steps, pct_start=0.1)
    for _ in range(steps):
        with torch.autocast("cpu", torch.bfloat16):
            error = loss()
        optimiser.zero_grad()
        torch.autograd.backward(error)
        nn.utils.clip_grad_norm_(network.parameters(), 0.5)
        optimiser.step()
        schedule.step()
