"""`separate --method nmf` on real sounds: `python -m benchmarks.one_channel SHARED [PART...]`.

The parts are `quality` and `long`, which needs a Unix. Plain NMF, told the true count and given the
same masks, stands beside it. SDR is scale-invariant here: with BSS Eval's filter, a stem that had
only one of a source's partials would score well.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr
from scipy.optimize import linear_sum_assignment

import earwitness
from benchmarks.recordings import clips
from benchmarks.running import run_parts
from benchmarks.separation import duos
from benchmarks.speed import dense_music, measure
from knowledge_sources.factorisation.nmf import nmf
from knowledge_sources.separation.frames import shares, to_signals, to_spectra
from knowledge_sources.separation.one_channel.sample import WINDOW
from knowledge_sources.units import RATE, Floats

_SCENES, _SCENE_SECONDS, _TURNS = 24, 12, 4


def read(path: Path) -> Floats:
    samples, rate = soundfile.read(path, always_2d=True)
    return np.asarray(soxr.resample(samples.mean(axis=1), rate, RATE))


def phrases(shared: Path, first: int = 8, count: int = 8) -> Iterator[Floats]:
    """A few notes of each solo player. A source is the sound while one pitch is played."""
    for clip in (each for each in clips(shared) if each.family == "solo"):
        notes = clip.truth[first : first + count]
        starts = np.rint(notes[:, 0] * RATE).astype(int)
        samples = read(clip.audio)[starts[0] : round(notes[-1, 1] * RATE)]
        playing = (starts - starts[0]).searchsorted(np.arange(len(samples)), "right") - 1
        keys = np.rint(notes[:, 2])
        yield samples * (keys[playing] == np.unique(keys)[:, None])


def ostinatos(shared: Path, first: int = 8) -> Iterator[Floats]:
    """Two unrelated players at one level, each repeating three notes. A source is one's pitch."""
    figures = list(phrases(shared, first, 3))
    for pair in zip(figures, figures[len(figures) // 2 + 1 :], strict=False):
        loops = (each[:, np.arange(_SCENE_SECONDS * RATE) % each.shape[1]] for each in pair)
        yield np.vstack([0.02 * each / each.sum(axis=0).std() for each in loops])


def office(shared: Path, seed: int = 1) -> Iterator[Floats]:
    """Two to four kinds of office sound at one level, each heard four times, overlapping freely."""
    random, length = np.random.default_rng(seed), _SCENE_SECONDS * RATE
    kinds = sorted((shared / "recordings" / "events" / "office" / "train").iterdir())
    for scene in range(_SCENES):
        sources = np.zeros((2 + scene % 3, length))
        for source, kind in zip(sources, random.permutation(len(kinds)), strict=False):
            for path in random.choice(sorted(kinds[kind].glob("*.flac")), _TURNS, replace=False):
                sound = read(path)[: 3 * RATE]
                start = random.integers(length - len(sound))
                source[start : start + len(sound)] += sound
        yield 0.02 * sources / sources.std(axis=1, keepdims=True)


def speech_over_music(shared: Path) -> Iterator[Floats]:
    for path in sorted((shared / "recordings" / "speech" / "mixtures").glob("*.truth.flac")):
        yield soundfile.read(path)[0].T


def plain(mixture: Floats, count: int) -> Floats:
    spectra = to_spectra(mixture[None].astype(np.float32), WINDOW)
    templates, activations, _ = nmf(np.abs(spectra[:, 0]), count)
    return to_signals(shares(templates[:, :, None] * activations) * spectra, len(mixture))


def ours(mixture: Floats, count: int | None) -> Floats:
    found = earwitness.separate(mixture, rate=RATE, method="nmf", sources=count)
    return np.array(list(found.stems.values()))


def improvement(truth: Floats, stems: Floats, mixture: Floats) -> float:
    """The mean gain in SDR under the best pairing. A source without a stem gains nothing."""
    found = np.vstack([mixture, stems])
    energies = np.square(found).sum(axis=1)[:, None] * np.square(truth).sum(axis=1)
    explained = np.clip(np.square(found @ truth.T) / (energies + 1e-30), 1e-4, 1 - 1e-4)
    sdr = 10 * np.log10(explained / (1 - explained))
    gains = sdr[1:] - sdr[0]
    return float(gains[linear_sum_assignment(-gains)].sum() / len(truth))


def scores(truth: Floats) -> list[float]:
    """The true count and ours; then our improvement, the same when told, and plain NMF's."""
    mixture, count = truth.sum(axis=0), len(truth)
    found = ours(mixture, None), ours(mixture, count), plain(mixture, count)
    return [count, len(found[0]), *(improvement(truth, each, mixture) for each in found)]


def quality(shared: Path) -> None:
    materials = {
        "the pitches of a phrase": phrases(shared),
        "the pitches of two ostinatos": ostinatos(shared),
        "office sounds": office(shared),
        "two players": (players for players, _ in duos(shared)),
        "speech and music": speech_over_music(shared),
    }
    print("| Sources | Mixtures | True count | Found | Within one | SDR gain ", end="")
    print("| With `--sources` | Plain NMF, told |\n" + "|---" * 8 + "|")
    for name, material in materials.items():
        rows = np.array([scores(truth) for truth in material])
        true, found, *gains = rows.mean(axis=0)
        near = (np.abs(rows[:, 0] - rows[:, 1]) <= 1).mean()
        cells = " | ".join(f"{gain:.1f} dB" for gain in gains)
        print(f"| {name} | {len(rows)} | {true:.1f} | {found:.1f} | {near:.0%} | {cells} |")


def long(shared: Path) -> None:
    """Whole commands on dense music in 44.1 kHz stereo."""
    music, rate = dense_music(shared), 44_100
    command = [str(Path(sys.executable).with_name("earwitness")), "separate", "--method", "nmf"]
    print("| Audio | Stems | Clock | Memory |\n|---|---|---|---|")
    for seconds in (5, 60, 600):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "long.wav"
            soundfile.write(path, np.resize(music, (seconds * rate, 2)), rate)
            clock, memory, _ = measure([*command, str(path), "-o", folder])
            stems = len(list(Path(folder).glob("long.sound*.wav")))
        print(f"| {seconds} s | {stems} | {clock:.1f} s | {memory:.0f} MB |")


if __name__ == "__main__":
    run_parts(__doc__, quality, long)
