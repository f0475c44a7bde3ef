"""ICA on talkers, on players and at length: `python -m benchmarks.separation SHARED [PART...]`.

The parts are `rooms`, `notes` and `long`. The last needs a Unix.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from itertools import product
from pathlib import Path

import fast_bss_eval
import numpy as np
import pyroomacoustics
import soundfile
import soxr

import earwitness
from benchmarks.recordings import f_measures, note_rows, read_notes
from benchmarks.running import run_parts
from benchmarks.speed import measure
from knowledge_sources.units import RATE, Floats

DUOS = (
    ("bach10-01-violin", "bach10-01-bassoon"),
    ("bach10-02-violin", "bach10-02-clarinet"),
    ("bach10-03-clarinet", "bach10-03-saxophone"),
    ("urmp-11-oboe", "urmp-11-cello"),
    ("urmp-38-violin1", "urmp-38-viola"),
    ("urmp-38-violin2", "urmp-38-cello"),
    ("urmp-40-flute1", "urmp-40-clarinet"),
    ("urmp-43-trumpet1", "urmp-43-horn"),
)
_DUO_SECONDS = 25
_AUXIVA_ITERATIONS = 20  # pyroomacoustics' default.
_STREAMS = "source_streams"


def sdr(truth: Floats, found: Floats) -> float:
    """The mean over sources, shaped (sources, samples), under the best pairing."""
    losses = fast_bss_eval.sdr_pit_loss(found.astype(float), truth.astype(float), clamp_db=100)
    return -float(np.mean(losses))


def improvement(truth: Floats, found: Floats, first: Floats) -> float:
    return sdr(truth, found) - sdr(truth, np.tile(first, (len(truth), 1)))


def ours(mixture: Floats) -> Floats:
    return np.array(list(earwitness.separate(mixture, rate=RATE, method="ica").stems.values()))


def auxiva(mixture: Floats) -> Floats:
    size, hop, stft = 4096, 1024, pyroomacoustics.transform.stft
    window = pyroomacoustics.hann(size)
    spectra = stft.analysis(np.pad(mixture, ((0, size), (0, 0))), size, hop, win=window)
    found = pyroomacoustics.bss.auxiva(spectra, n_iter=_AUXIVA_ITERATIONS)
    signals = stft.synthesis(found, size, hop, win=stft.compute_synthesis_window(window, hop))
    return np.asarray(signals[size - hop :][: len(mixture)].T)


def scenes(shared: Path) -> Iterator[tuple[str, Floats, Floats]]:
    """Each room's name, mixture and truth, shaped (samples, channels)."""
    for path in sorted((shared / "recordings" / "rooms").glob("*.truth.flac")):
        name = path.name.removesuffix(".truth.flac")
        yield name, soundfile.read(path.with_name(f"{name}.flac"))[0], soundfile.read(path)[0]


def rooms(shared: Path) -> None:
    """From samples in memory to stems in memory, board and transforms included."""
    print("| Scene | Earwitness | AuxIVA |\n|---|---|---|")
    rows = []
    for name, mixture, truth in scenes(shared):
        row = []
        for method in (ours, auxiva):
            if not rows:
                method(mixture[: 2 * RATE])  # Imports are not timed.
            began = time.process_time()
            found = method(mixture)
            cost = (time.process_time() - began) * RATE / len(mixture)
            row += [improvement(truth.T, found, mixture[:, 0]), cost]
        rows.append(row)
        print(f"| {name} | {row[0]:.1f} dB | {row[2]:.1f} dB |", flush=True)
    gain, cost, their_gain, their_cost = np.mean(rows, axis=0)
    print(f"| Mean SDR improvement | {gain:.1f} dB | {their_gain:.1f} dB |")
    print(f"| CPU seconds a second | {cost:.4f} | {their_cost:.4f} |")
    print(f"\nCPU time is {cost / their_cost:.2f} of AuxIVA's at {_AUXIVA_ITERATIONS} iterations.")


def panned(players: Floats) -> Floats:
    """Each player at each channel, shaped (players, channels, samples)."""
    return np.array([[0.9, 0.44], [0.5, 0.87]])[:, :, None] * players[:, None]


def in_a_room(players: Floats) -> Floats:
    """The same in a simulated room: 0.3 s of reverberation, and microphones 20 cm apart."""
    size = [6, 5, 3]
    absorption, order = pyroomacoustics.inverse_sabine(0.3, size)
    walls = pyroomacoustics.Material(absorption)
    room = pyroomacoustics.ShoeBox(size, fs=RATE, materials=walls, max_order=order)
    for place, signal in zip(([2.2, 3.2, 1.4], [3.9, 3.1, 1.5]), players, strict=True):
        room.add_source(place, signal=signal)
    room.add_microphone_array(np.array([[2.9, 2, 1.4], [3.1, 2, 1.4]]).T)
    room.compute_rir()
    delay = int(np.abs(room.rir[0][0]).argmax())
    return np.asarray(room.simulate(return_premix=True)[..., delay:][..., : players.shape[1]])


def duos(shared: Path) -> Iterator[tuple[Floats, Floats]]:
    """Two players at one level, and their notes."""
    folder = shared / "recordings" / "notes" / "solo"
    for names in DUOS:
        players, truth = [], []
        for name in names:
            samples, rate = soundfile.read(folder / f"{name}.flac")
            samples = soxr.resample(samples[: _DUO_SECONDS * rate], rate, RATE)
            players.append(0.05 * samples / samples.std())
            truth.append(read_notes(folder / f"{name}.notes.csv"))
        notes = np.concatenate(truth)
        yield np.array(players), notes[notes[:, 0] < _DUO_SECONDS]


def notes(shared: Path) -> None:
    def heard(samples: Floats, **options: str) -> Floats:
        return note_rows(earwitness.transcribe(samples, rate=RATE, jobs=1, **options).board)

    print("| Two players | SDR improvement | Onset F: `full` without streams | `full` | Stems |")
    print("|---|---|---|---|---|")
    for mix, quieter in product((panned, in_a_room), (0, 14)):
        rows = []
        for players, truth in duos(shared):
            images = mix(players * [[1], [10 ** (-quieter / 20)]])
            mixture = images.sum(axis=0).T
            stems = ours(mixture)
            found = (
                heard(mixture, profile="full", without=_STREAMS),
                heard(mixture, profile="full"),
                np.concatenate([heard(stem) for stem in stems]),
            )
            gain = improvement(images[:, 0], stems, mixture[:, 0])
            rows.append([gain, *(f_measures(truth, each)[0] for each in found)])
        gain, *scores = np.mean(rows, axis=0)
        cells = " | ".join(f"{score:.3f}" for score in scores)
        label = f"{mix.__name__.replace('_', ' ')}, {quieter} dB apart"
        print(f"| {label} | {gain:.1f} dB | {cells} |", flush=True)


def long(shared: Path) -> None:
    """Whole commands on 44.1 kHz stereo, in which talkers change but the room does not."""
    rate, piece = 44_100, 10 * 44_100
    talkers = sorted((shared / "recordings" / "speech" / "train").glob("*.flac"))
    speech = [samples / samples.std() for samples, _ in map(soundfile.read, talkers)]
    command = [sys.executable, "-m", "earwitness", "separate", "--method", "ica"]
    print("| Audio | CPU | Memory | 10 s stretches with the sources swapped |\n|---|---|---|---|")
    for minutes in (1, 5, 10):
        sides = (np.resize(np.concatenate(speech[n::2]), minutes * 60 * RATE) for n in (0, 1))
        images = in_a_room(0.03 * np.array(list(sides)))
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            mixture = soxr.resample(images.sum(axis=0).T, RATE, rate)
            soundfile.write("long.wav", mixture, rate, "PCM_24")
            _, memory, cpu = measure([*command, "long.wav"])
            stem = soundfile.read("long.source1.wav", dtype="float32")[0]
        truth = soxr.resample(images[:, 0].T.astype(np.float32), RATE, rate).T
        errors = np.square(truth - stem).reshape(2, -1, piece).sum(axis=2)
        swapped = np.bincount(errors.argmin(axis=0), minlength=2).min()
        print(f"| {minutes} min | {cpu:.1f} s | {memory:.0f} MB | {swapped} of {6 * minutes} |")


if __name__ == "__main__":
    run_parts(__doc__, rooms, notes, long)
