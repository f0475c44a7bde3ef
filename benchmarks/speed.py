"""Whole commands, side by side with Basic Pitch: `python -m benchmarks.speed SHARED BASIC_PITCH`.

The inputs are stereo WAV files at 44.1 kHz. It needs a Unix, and a machine with nothing else to do.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr

import earwitness
from benchmarks.recordings import clips
from blackboard import time_spent
from knowledge_sources.units import Floats

LENGTHS = (10, 180, 600)
RATE = 44_100
# A child inherits its parent's peak memory, so a small process starts it and reports on it.
_MEASURE = """
import resource, subprocess, sys
done = subprocess.run(sys.argv[1:], input=b"", stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
if done.returncode:
    sys.exit(done.stderr.decode(errors="replace"))
used = resource.getrusage(resource.RUSAGE_CHILDREN)
megabyte = 2**20 if sys.platform == "darwin" else 2**10
print(used.ru_maxrss / megabyte, used.ru_utime + used.ru_stime)
"""


class Usage(NamedTuple):
    """What a command took. `clock` and `cpu` are seconds."""

    clock: float
    megabytes: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.clock:.1f} s, {self.cpu:.1f} s of CPU, {self.megabytes:.0f} MB"


def _stereo(path: Path) -> Floats:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return soxr.resample(samples[:, [0, -1]], rate, RATE)


def dense_music(shared: Path) -> Floats:
    """The unlabelled recordings, end to end."""
    return np.concatenate([*map(_stereo, sorted(shared.glob("recordings/unlabelled/*.ogg")))])


def make_inputs(shared: Path, folder: Path) -> dict[str, Path]:
    """Dense music at each length, and then 30 s from each family of labelled recordings."""
    dense = dense_music(shared)
    audio = {f"{seconds} s": np.resize(dense, (seconds * RATE, 2)) for seconds in LENGTHS}
    last = {clip.family: clip.audio for clip in clips(shared)}
    excerpts = [np.resize(_stereo(path), (30 * RATE, 2)) for path in last.values()]
    audio["180 s, the six families"] = np.concatenate(excerpts)
    paths = {label: folder / f"{number}.wav" for number, label in enumerate(audio)}
    for label, path in paths.items():
        soundfile.write(path, audio[label], RATE)
    return paths


def measure(command: list[str]) -> Usage:
    """Run a command, with `{}` for a new folder."""
    with tempfile.TemporaryDirectory() as folder:
        filled = [folder if part == "{}" else part for part in command]
        began = time.perf_counter()
        said = subprocess.check_output([sys.executable, "-S", "-c", _MEASURE, *filled], text=True)
        clock = time.perf_counter() - began
    return Usage(clock, *map(float, said.split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("basic_pitch", help="the basic-pitch command, in an environment of its own")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    ours = str(Path(sys.executable).with_name("earwitness"))
    helped = min(measure([ours, "--help"]).clock for _ in range(5))
    print(f"{os.cpu_count()} cores; --help {helped:.2f} s\n")
    print("| Audio | `default` | `fast` | Basic Pitch | Times as fast |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        inputs = make_inputs(options.shared, Path(folder))
        measure([options.basic_pitch, "{}", str(inputs["10 s"])])  # It compiles on first use.
        for label, path in inputs.items():
            default = [ours, "transcribe", str(path), "-o", "{}"]
            rivals = (
                default,
                [*default, "--profile", "fast"],
                [options.basic_pitch, "{}", str(path)],
            )
            runs = np.median([list(map(measure, rivals)) for _ in range(options.repeats)], axis=0)
            cells = " | ".join(f"{clock:.2f} s, {mb:.0f} MB" for clock, mb, _ in runs)
            times = ", ".join(f"{runs[-1, 0] / clock:.1f}" for clock in runs[:-1, 0])
            print(f"| {label} | {cells} | {times} |", flush=True)
        journal = earwitness.transcribe(inputs["180 s, the six families"], jobs=1).board.journal
    print("\nCPU milliseconds for a second of audio:")
    print(", ".join(f"`{n}` {1000 * s / 180:.2f}" for n, s in time_spent(journal).items()))


if __name__ == "__main__":
    main()
