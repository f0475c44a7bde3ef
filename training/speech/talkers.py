"""Many talkers from a few readings: cut up, sped and slowed, or spoken again in another voice."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import pyworld
import soundfile
import soxr
from numpy.random import Generator

from knowledge_sources.units import RATE, Floats
from training.sounds.score import LENGTH, add, gain, log_uniform, ramp, rms, silence, wander

_PERIOD = 0.005  # Seconds between the vocoder's frames.


@lru_cache(1)
def _reading(path: Path) -> Floats:
    audio, rate = soundfile.read(path)
    return soxr.resample(audio, rate, RATE) / rms(audio)


@lru_cache(1)
def _analysed(path: Path) -> tuple[Floats, Floats, Floats]:
    """Pitch, spectral envelope and breathiness."""
    return pyworld.wav2world(0.1 * _reading(path), RATE, frame_period=1000 * _PERIOD)


def spliced(rng: Generator, path: Path) -> Floats:
    """Pieces of a reading in a new order, so that there is no sentence to learn by heart."""
    reading, audio, at = _reading(path), silence(), -0.1
    speed, longest = np.exp(rng.normal(0, 0.13)), log_uniform(rng, 0.5, 4)
    pauses = rng.uniform(0, 0.3)
    while at < LENGTH / RATE:
        length = min(int(rng.uniform(0.25, longest) * RATE), len(reading))
        piece = reading[rng.integers(len(reading) - length + 1) :][:length]
        piece = soxr.resample(piece, RATE * speed * np.exp(rng.normal(0, 0.04)), RATE)
        rise = ramp(np.arange(len(piece)) / (0.03 * RATE))
        piece = piece[::-1] if rng.random() < 0.08 else piece
        add(audio, piece * rise * rise[::-1] * gain(rng.normal(0, 2)), at)
        at += len(piece) / RATE - 0.03 + (rng.uniform(0.1, 1.5) if rng.random() < pauses else 0)
    return audio


def revoiced(rng: Generator, path: Path) -> Floats:
    """A reading through the WORLD vocoder, with a new pace, intonation and vocal tract."""
    hz, envelope, breath = _analysed(path)
    times = np.arange(0, LENGTH / RATE + 2 * _PERIOD, _PERIOD)
    pace = np.exp(rng.normal(0, 0.15) + 0.2 * wander(rng, times, 2))
    rows = (rng.integers(len(hz)) + np.cumsum(pace)) % (len(hz) - 1)
    nearest, voiced = np.rint(rows).astype(int), np.flatnonzero(hz)
    centre, wanted = np.median(hz[voiced]), log_uniform(rng, 80, 270)
    contour = np.log(np.interp(rows, voiced, hz[voiced]) / centre) * rng.uniform(0.5, 1.5)
    contour += rng.uniform(0, 0.12) * wander(rng, times, 3) + 0.006 * wander(rng, times, 60)
    pitch = np.clip(wanted * np.exp(contour), 55, 550) * (hz[nearest] > 0)
    tract = (wanted / centre) ** 0.2 * np.exp(rng.normal(0, 0.06))
    bins = np.arange(envelope.shape[1])
    warped = bins / tract * np.exp(0.04 * wander(rng, bins / len(bins), 5))
    cells = np.ix_(nearest, np.minimum(np.rint(warped).astype(int), bins[-1]))
    breathy = breath[cells] ** log_uniform(rng, 0.6, 1.5)
    return pyworld.synthesize(pitch, envelope[cells], breathy, RATE, 1000 * _PERIOD)[:LENGTH]
