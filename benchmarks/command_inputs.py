"""What `benchmarks.commands` gives the commands: songs, talkers, a violin and office sounds."""

from collections.abc import Iterable
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile
import soxr

from benchmarks.harmony import rendered
from benchmarks.speed import RATE
from knowledge_sources.units import Floats

_SONGS = ("RWC_P097", "RWC_P098", "RWC_P099")
_INTRODUCTION = 30 * RATE  # A song's first seconds are too thin to stand for it.


def _joined(paths: Iterable[Path], seconds: int, skip: int = 0) -> Floats:
    """Files end to end in stereo, as often as it takes to fill the time."""
    pieces: list[Floats] = []
    for path in cycle(paths):
        samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
        pieces.append(soxr.resample(samples[:, [0, -1]], rate, RATE))
        if sum(map(len, pieces)) >= skip + seconds * RATE:
            return np.concatenate(pieces)[skip : skip + seconds * RATE]
    raise SystemExit("some of the recordings are missing")


def _write(path: Path, samples: Floats) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with soundfile.SoundFile(path, "w", RATE, samples.shape[1]) as file:
        for block in np.array_split(0.9 / np.abs(samples).max() * samples, 100):
            file.write(block)


def _copy_examples(examples: Path, seconds: float, folder: Path) -> None:
    for number, path in enumerate(cycle(sorted(examples.glob("*/*")))):
        (kind := folder / path.parent.name).mkdir(parents=True, exist_ok=True)
        (kind / f"{number}{path.suffix}").write_bytes(path.read_bytes())
        if (seconds := seconds - soundfile.info(path).duration) <= 0:
            return


def make_inputs(shared: Path, cache: Path, font: Path, seconds: int) -> Path:
    """A folder in `cache` with an input of each kind, which is made if it is not there."""
    if (done := cache / f"inputs-{seconds}").exists():
        return done
    folder, recordings = done.with_suffix(".part"), shared / "recordings"
    scores = (recordings / "scores/rwc" / f"{song}.mid" for song in _SONGS)
    song = _joined((rendered(score, cache, font) for score in scores), seconds, _INTRODUCTION)
    her, him, violin, office = (
        _joined(sorted(recordings.glob(f"{pattern}.flac")), seconds)[:, :1]
        for pattern in (
            "speech/train/F*",
            "speech/train/M*",
            "notes/solo/*violin*",
            "events/office/scenes/*",
        )
    )
    _write(folder / "song.mp3", song)
    _write(folder / "show.wav", her / her.std() + song[:, :1] / song.std())
    microphones = her + 0.7 * np.roll(him, 20), him + 0.7 * np.roll(her, 15)
    _write(folder / "room.wav", np.hstack(microphones))
    _write(folder / "office.wav", office)
    _write(folder / "reader/reader.wav", her)
    _write(folder / "violin/violin.wav", violin)
    _copy_examples(recordings / "events/office/train", seconds, folder / "examples")
    return folder.rename(done)
