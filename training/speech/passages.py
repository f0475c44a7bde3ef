"""Passages of real speech and real music, alone and together, for fitting the judge.

Nothing comes from `speech/mixtures`, or from the recordings whose music they use.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr
from numpy.random import Generator

from benchmarks.recordings import clips
from knowledge_sources.units import RATE, Floats
from knowledge_sources.vocabulary import TILE

FOLDS = 4
_LENGTH = round(TILE * RATE)
_KINDS = {"speech": 4, "music": 5, "both": 3, "faint music": 2, "few words": 2, "brief music": 1}
_ROUNDS = 9


class Passage(NamedTuple):
    """`truth` is (2, samples): speech, then music. No piece or reading is in two folds."""

    fold: int
    kind: str
    truth: Floats


def read(path: Path) -> Floats:
    """A file as (channels, samples) at `RATE`."""
    audio, rate = soundfile.read(path, always_2d=True, dtype="float32")
    return soxr.resample(audio, rate, RATE).T


def _talkers(folder: Path) -> list[list[Floats]]:
    """Each one's recordings. The network has never heard those in rooms or in the office."""
    rooms = [[each] for path in sorted(folder.glob("rooms/*.truth.flac")) for each in read(path)]
    readers = [[read(path)[0]] for path in sorted(folder.glob("speech/train/*.flac"))[::2]]
    office = [read(path)[0] for path in sorted(folder.glob("events/office/train/speech/*"))]
    return [*rooms, *readers, [np.concatenate(office)]]


def _pieces(shared: Path) -> list[list[Floats]]:
    """Each one's recordings, among them songs and bands."""
    named = [(clip.piece, clip.audio) for clip in clips(shared)]
    for pattern in ("chords/winterreise*.flac", "beats/*.flac"):
        named += [(path.stem, path) for path in sorted((shared / "recordings").glob(pattern))]
    pieces: dict[str, list[Floats]] = {}
    for piece, path in named:
        pieces.setdefault(piece, []).append(read(path).mean(axis=0))
    return list(pieces.values())


def _excerpt(rng: Generator, groups: list[list[Floats]]) -> Floats:
    group = groups[rng.integers(len(groups))]
    audio = group[rng.integers(len(group))]
    audio = np.roll(audio, -rng.integers(len(audio)))[:_LENGTH]
    return np.resize(audio, _LENGTH) / audio.std()


def _briefly(rng: Generator, audio: Floats) -> Floats:
    """From half a second to three, around the loudest moment."""
    distance = np.abs(np.arange(_LENGTH) - np.abs(audio).argmax()) / RATE
    return audio * np.clip((rng.uniform(0.25, 1.5) - distance) / 0.02, 0, 1)


def _hum(rng: Generator) -> Floats:
    """The mains and a rumble, at unit level."""
    turns = 2 * np.pi * rng.choice([50, 60]) * np.arange(_LENGTH) / RATE
    mains = sum(rng.random() ** 3 / number * np.sin(number * turns) for number in range(1, 7))
    rumble = np.convolve(rng.normal(size=_LENGTH), np.hanning(rng.integers(100, 400)), "same")
    hum = mains / mains.std() + rumble / rumble.std() * 3 * rng.random() ** 3
    return hum / hum.std()


def _mixed(rng: Generator, kind: str, speech: Floats, music: Floats) -> Floats:
    decibels = rng.uniform(-24, -8) if kind == "faint music" else rng.uniform(-8, 8)
    speech = _briefly(rng, speech) if kind == "few words" else speech
    speech = speech + _hum(rng) * 10 ** (rng.uniform(-30, -12) / 20) * (rng.random() < 0.25)
    music = _briefly(rng, music) if kind == "brief music" else music
    parts = [speech * (kind != "music"), music * 10 ** (decibels / 20) * (kind != "speech")]
    truth = 0.05 * np.array(parts, np.float32)
    # Recordings are not all long, and their last tiles seldom are.
    short = kind in ("speech", "music", "both") and rng.random() < 0.3
    return truth[:, : rng.integers(RATE, _LENGTH // 2)] if short else truth


def passages(shared: Path) -> Iterator[Passage]:
    """The same ones each time."""
    rng = np.random.default_rng(0)
    talkers, pieces = _talkers(shared / "recordings"), _pieces(shared)
    for fold in range(FOLDS):
        for kind, count in _KINDS.items():
            for _ in range(count * _ROUNDS):
                speech, music = (_excerpt(rng, each[fold::FOLDS]) for each in (talkers, pieces))
                yield Passage(fold, kind, _mixed(rng, kind, speech, music))
