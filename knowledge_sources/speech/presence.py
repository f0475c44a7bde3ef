"""Whether speech, or music, is really in a passage.

The network gives a singer's consonants to speech, and a talker's echoes to music. So each sound's
share is examined for what the real thing would show. `training/speech/judge.py` fits the weights.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from blackboard import Weights
from knowledge_sources.speech.network import BINS, FRAME_RATE, WINDOW, as_mask
from knowledge_sources.units import RATE, Floats

WEIGHTS = Path(__file__).with_name("presence.json")
SOUNDS = ("speech", "music")
CREDIBLE = 0.15
"""The belief under which a sound is absent. It is low: a lost word is worse than a stray note."""
_SYLLABLE = FRAME_RATE // 4  # Frames.
_HELD = FRAME_RATE // 10  # Frames, over which a note keeps its pitch and a syllable does not.
_HARMONICS = slice(80 * WINDOW // RATE, 4000 * WINDOW // RATE)
_OCTAVES = np.log2((np.arange(BINS) * RATE / WINDOW + 60) / 700)
_TINY = 1e-12


@cache
def weights(sound: str) -> Weights:
    """What turns a sound's `measures` into belief."""
    return Weights(**json.loads(WEIGHTS.read_text(encoding="utf-8"))[sound])


def measures(sound: str, power: Floats, network: Floats, models: Floats | None) -> dict[str, float]:
    """Of the share of `power` that the `network`'s log-odds of speech give to a `sound`.

    `models` are the FS-HMM's log-odds, if it was fitted. Each measure is near 0 where in doubt.
    """
    sign = 1 if sound == "speech" else -1
    odds = sign * network.astype(np.float32)
    share = np.sqrt(power) * as_mask(odds) + np.float32(_TINY)
    envelope, backing = share.sum(axis=0), (share * odds).sum(axis=0)
    moments = _smoothed(envelope, _SYLLABLE)
    loudness = np.sqrt(envelope / envelope.mean())
    found = {
        "level": np.log10(max(np.square(share).sum() / power.sum(), 1e-5)) + 1.5,
        "network.overall": backing.sum() / envelope.sum(),
        "network.surest": (_smoothed(backing, _SYLLABLE) / (moments + moments.max() / 10)).max(),
        "models": np.nan
        if models is None
        else np.average(as_mask(sign * models), weights=share) - 0.5,
        "steadiness": _steadiness(share) - 0.25,
        "syllables": np.std(loudness - _smoothed(loudness, 2 * _SYLLABLE)) - 0.2,
        "register": np.average(_OCTAVES, weights=share.sum(axis=1)),
    }
    return {name: float(value) for name, value in found.items()}


def _smoothed(values: Floats, frames: int) -> Floats:
    edged = np.pad(values, (frames // 2, (frames - 1) // 2), "edge")
    return np.convolve(edged, np.ones(frames) / frames, "valid")


def _steadiness(magnitudes: Floats) -> float:
    """The correlation between the spectrum's peaks and those of a moment later."""
    heights = np.sqrt(magnitudes[_HARMONICS])
    peaks = heights[2:-2] - (heights[:-4] + heights[4:]) / 2
    return float((peaks[:, _HELD:] * peaks[:, :-_HELD]).sum() / (np.square(peaks).sum() + _TINY))
