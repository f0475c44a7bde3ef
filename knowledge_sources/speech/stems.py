"""Speech and music at the input's own rate, a tile at a time, from masks found at `RATE`."""

from collections.abc import Iterable, Iterator

import numpy as np

from blackboard import Window
from knowledge_sources.separation.blocks import resampled, with_margins
from knowledge_sources.separation.frames import power, to_signals, to_spectra
from knowledge_sources.speech.network import BINS, FRAME_RATE, WINDOW
from knowledge_sources.units import RATE, Floats
from knowledge_sources.vocabulary import TILE, SpeechMask

_MARGIN = 0.2  # Seconds: a whole number of frames, and of samples at every usual rate.
_TOP = slice(BINS * 5 // 8, BINS * 15 // 16)  # 5 to 7.5 kHz.


def speech_and_music(
    blocks: Iterable[Floats], rate: float, masks: Window[SpeechMask]
) -> Iterator[Floats]:
    """Stems shaped (2, samples, channels) that add up to the blocks of (samples, channels)."""
    size, margin = round(TILE * rate), round(_MARGIN * rate)
    for number, (samples, own) in enumerate(with_margins(blocks, size, margin)):
        speech = _masked(samples, rate, masks, number * TILE - _MARGIN)[own]
        yield np.stack([speech, samples[own] - speech])


def _masked(samples: Floats, rate: float, masks: Window[SpeechMask], start: float) -> Floats:
    low = resampled(samples, rate, RATE)
    spectra = to_spectra(low.T, WINDOW)
    mask = _joined(masks, start, spectra.shape[2])[:, None]
    speech = resampled(to_signals(mask * spectra, len(low)).T, RATE, rate, len(samples))
    if rate == RATE:
        return speech
    # What lies above the band that was analysed follows the top of that band.
    treble = samples - resampled(low, RATE, rate, len(samples))
    weights = power(spectra[_TOP] / (np.abs(spectra).max() + np.float32(1e-30))) + 1e-12
    share = np.average(np.broadcast_to(mask[_TOP], weights.shape), (0, 1), weights)
    gain = np.interp(np.arange(len(samples)) * (FRAME_RATE / rate), np.arange(len(share)), share)
    return np.asarray(speech + treble * gain[:, None].astype(np.float32))


def _joined(masks: Window[SpeechMask], start: float, count: int) -> Floats:
    """`count` frames from `start` on. The later of two tiles has the frame that they share."""
    joined = np.zeros((BINS, count), np.float32)
    for tile in masks.during(start, start + count / FRAME_RATE):
        frames = round((tile.start - start) * FRAME_RATE) + np.arange(tile.mask.shape[1])
        inside = (frames >= 0) & (frames < count)
        joined[:, frames[inside]] = tile.mask.array[:, inside]
    return joined
