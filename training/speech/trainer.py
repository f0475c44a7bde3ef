"""The loss, the optimisers and the training loop."""

import logging
import time
from collections.abc import Iterator

import torch
from torch import Tensor

from knowledge_sources.speech.network import WINDOW
from training.speech.mixing import Mixer
from training.speech.model import Listener

_MATRIX_RATE, _OTHER_RATE = 0.008, 0.002
_WARM_UP, _REPORTS = 30, 8
_GOOD_ENOUGH = 10**-2.8  # An error this far under the mixture is hardly worth lowering.
_QUIET_WEIGHT = 0.3

log = logging.getLogger(__name__)


def _decibels(error: Tensor, whole: Tensor) -> Tensor:
    error, whole = (each.square().flatten(1).mean(dim=1) for each in (error, whole))
    return 10 * (error / (whole + 1e-10) + _GOOD_ENOUGH).log10()


def errors(model: Listener, speech: Tensor, music: Tensor) -> tuple[Tensor, Tensor]:
    """Each example's error in dB under its mixture: in the waveform, and in compressed spectra.

    The second keeps faint sounds, such as consonants and cymbals, from being ignored.
    """
    taper = torch.hann_window(WINDOW, device=speech.device) ** 0.75  # As in `to_spectra`.
    framing = {"n_fft": WINDOW, "hop_length": WINDOW // 2, "window": taper, "normalized": True}
    spoken, played = (
        torch.stft(each, **framing, pad_mode="constant", return_complex=True)
        for each in (speech, music)
    )
    mixture = spoken + played
    with torch.autocast(speech.device.type, torch.bfloat16):
        odds = model(torch.view_as_real(mixture).permute(0, 3, 2, 1))
    share = odds.float().sigmoid().mT
    found = torch.istft(share * mixture, **framing, length=speech.shape[1])
    size = mixture.abs()
    misses = [
        (part * size + 1e-4).sqrt() - (truth.abs() + 1e-4).sqrt()
        for part, truth in ((share, spoken), (1 - share, played))
    ]
    return _decibels(found - speech, speech + music), _decibels(torch.cat(misses, 1), size.sqrt())


def train(model: Listener, mixer: Mixer, checks: Mixer, steps: int, limit: float) -> Iterator[None]:
    """Muon for the kernels and AdamW for the rest. Yields at each report, and at the end.

    The learning rate reaches zero after `steps`, or after `limit` seconds if that is sooner.
    """
    # Muon takes matrices only, so the optimisers see each kernel as a flat view of itself.
    views, kernels, others = [], [], []
    for name, weights in model.named_parameters():
        hidden = name.endswith(".weight") and not name.startswith("head")
        views.append(weights.data.flatten(1) if hidden else weights.data)
        (kernels if hidden else others).append(views[-1])
    optimisers = (
        torch.optim.Muon(kernels, _MATRIX_RATE, weight_decay=0.05),
        torch.optim.AdamW(others, _OTHER_RATE, betas=(0.9, 0.99), weight_decay=0.02),
    )
    unheard = [checks.draw() for _ in range(4)]
    began, step, done, reports, recent = time.monotonic(), 0, 0.0, 0, []
    while done < 1:
        step += 1
        model.zero_grad()
        plain, quiet = errors(model, *mixer.draw())
        (plain + _QUIET_WEIGHT * quiet).mean().backward()
        recent.append(plain.detach().mean())
        for weights, view in zip(model.parameters(), views, strict=True):
            view.grad = weights.grad.reshape(view.shape).nan_to_num(0, 0, 0)
        torch.nn.utils.clip_grad_norm_(views, 5.0)
        for optimiser in optimisers:
            pace = min(step / _WARM_UP, 1, 1.3 * (1 - done))
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * pace
            optimiser.step()
        done = max(step / steps, (time.monotonic() - began) / limit)
        if done * _REPORTS >= reports + 1:
            reports += 1
            with torch.no_grad():
                checked = torch.cat([errors(model, *each)[0] for each in unheard]).mean()
            heard = torch.stack(recent).mean()
            log.info("step %d: error %.2f dB; on other readers %.2f dB", step, heard, checked)
            recent.clear()
            yield
