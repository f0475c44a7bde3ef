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
CREDIBLE = 0.2
"""The belief under which a sound is absent. It is low: a lost word is worse than a stray note."""
_SYLLABLE = FRAME_RATE // 4  # Frames.
_HELD = FRAME_RATE // 10  # Frames, over which a note keeps its pitch and a syllable does not.
_HARMONICS = slice(80 * WINDOW // RATE, 4000 * WINDOW // RATE)
_OCTAVES = np.log2((np.arange(BINS) * RATE / WINDOW + 60) / 700)
_HUM = slice(400 * WINDOW // RATE)
_ABOVE_HUM = 8.0  # Times a bin's lower quartile, which steady noise seldom passes.
_TINY = 1e-12


@cache
def weights(sound: str) -> Weights:
    """What turns a sound's `measures` into belief."""
    return Weights(**json.loads(WEIGHTS.read_text(encoding="utf-8"))[sound])


def measures(power: Floats, network: Floats, models: Floats | None) -> dict[str, dict[str, float]]:
    """For each sound, of its share of `power` by the `network`'s log-odds of speech.

    `models` are the FS-HMM's log-odds, which it gives unless the network hears only one sound.
    """
    magnitudes, mask = np.sqrt(_without_hum(power)), as_mask(network)
    speech, music = (magnitudes * part + np.float32(_TINY) for part in (mask, 1 - mask))
    spoken, played = _peaks(speech), _peaks(music)
    of_speech = {
        "level": _level(speech, power),
        "alone": np.sign(speech.sum() - music.sum()) if models is None else np.nan,
        "models": np.nan if models is None else np.average(models, weights=speech),
        "steadiness": _followed(spoken, spoken) - 0.25,
        "register": np.average(_OCTAVES, weights=speech.sum(axis=1)),
    }
    envelope, backing = music.sum(axis=0), -(music * network).sum(axis=0)
    moments, loudness = _smoothed(envelope, _SYLLABLE), np.sqrt(envelope / envelope.mean())
    trace = magnitudes.sum(axis=0).mean() / 100  # Sureness about next to nothing counts for little.
    surest = _smoothed(backing, _SYLLABLE) / (moments + moments.max() / 10 + trace)
    of_music = {
        "level": _level(music, power),
        "network.overall": backing.mean() / (envelope.mean() + trace),
        "network.surest": surest.max(),
        "syllables": np.std(loudness - _smoothed(loudness, 2 * _SYLLABLE)),
        "likeness": _followed(spoken, played),
    }
    return {
        sound: {name: float(value) for name, value in found.items()}
        for sound, found in zip(SOUNDS, (of_speech, of_music), strict=True)
    }


def _without_hum(power: Floats) -> Floats:
    """The mains and traffic never rest, and are no sign of music."""
    floor = np.zeros_like(power[:, :1])
    floor[_HUM] = _ABOVE_HUM * np.quantile(power[_HUM], 0.25, axis=1, keepdims=True)
    return np.asarray(np.maximum(power - floor, 0))


def _level(magnitudes: Floats, power: Floats) -> float:
    """Bels above 15 dB under the whole, where a sound is in most doubt."""
    return float(np.log10(max(np.square(magnitudes).sum() / power.sum(), 1e-5)) + 1.5)


def _smoothed(values: Floats, frames: int) -> Floats:
    edged = np.pad(values, (frames // 2, (frames - 1) // 2), "edge")
    return np.convolve(edged, np.ones(frames) / frames, "valid")


def _peaks(magnitudes: Floats) -> Floats:
    """How far each cell stands above the bins around it, scaled to a norm of 1."""
    heights = np.sqrt(magnitudes[_HARMONICS])
    peaks = heights[2:-2] - (heights[:-4] + heights[4:]) / 2
    return np.asarray(peaks / (np.linalg.norm(peaks) + _TINY))


def _followed(later: Floats, earlier: Floats) -> float:
    """The correlation between one sound's peaks and another's a moment before."""
    return float((later[:, _HELD:] * earlier[:, :-_HELD]).sum())
