"""A collection's throughput, and the cost of an hour: `python -m benchmarks.collections SHARED`.

The inputs are dense music, as stereo WAV files at 44.1 kHz. It needs a Unix, 1.5 GB of temporary
space, and a machine with nothing else to do.
"""

import argparse
import os
import resource
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.speed import RATE, dense_music, measure
from knowledge_sources.units import Floats

_TRANSCRIBE = [sys.executable, "-m", "earwitness", "transcribe"]
_FILE_SECONDS = 60


def write_looped(path: Path, music: Floats, seconds: int, skip: int = 0) -> None:
    """Write `seconds` of the music, going round, from `skip` seconds in."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with soundfile.SoundFile(path, "w", RATE, 2) as file:
        for second in range(skip, skip + seconds):
            file.write(music.take(np.arange(second * RATE, (second + 1) * RATE), 0, mode="wrap"))


def _results(folder: Path) -> dict[Path, bytes]:
    """Every file but the boards, which record how long each firing took."""
    files = (path for path in folder.rglob("*.*") if path.suffix != ".board")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def throughput(music: Floats, folder: Path, files: int, repeats: int) -> None:
    """One process against two, turn about."""
    for number in range(files):
        path = folder / "in" / f"album{number % 3}" / f"{number}.wav"
        write_looped(path, music, _FILE_SECONDS, 17 * number)
    clocks: dict[int, list[float]] = {1: [], 2: []}
    for _ in range(repeats):
        for jobs, taken in clocks.items():
            shutil.rmtree(out := folder / f"out{jobs}", ignore_errors=True)
            options = ["-o", str(out), "--format", "midi,csv", "--jobs", str(jobs)]
            taken.append(measure([*_TRANSCRIBE, str(folder / "in"), *options])[0])
    one, two = (float(np.median(taken)) for taken in clocks.values())
    same = _results(folder / "out1") == _results(folder / "out2")
    print(f"{files} files of {_FILE_SECONDS} s: --jobs 1 {one:.1f} s, --jobs 2 {two:.1f} s")
    print(f"  {one / two:.2f} times the throughput; results {'identical' if same else 'DIFFER'}")


def second_run(music: Floats, folder: Path, copies: int) -> None:
    """Nothing is left to do. Copies are not the files that their boards saw, so each is hashed."""
    write_looped(folder / "first" / "a.wav", music, 2)
    measure([*_TRANSCRIBE, str(folder / "first"), "-o", str(folder / "first")])
    for number in range(copies):
        shutil.copytree(folder / "first", folder / "many" / str(number))
    clock = measure([*_TRANSCRIBE, str(folder / "many"), "-o", str(folder / "many")])[0]
    print(f"{copies} files that are up to date: {clock:.1f} s", flush=True)


def long_recordings(music: Floats, folder: Path) -> None:
    """Six minutes against an hour."""
    spent = []
    for minutes in (6, 60):
        write_looped(path := folder / "long.wav", music, 60 * minutes)
        before = _children_cpu()
        clock, megabytes = measure([*_TRANSCRIBE, str(path), "-o", "{}"])
        spent.append(_children_cpu() - before)
        print(f"{minutes} minutes: {clock:.1f} s, {spent[-1]:.1f} s of CPU, {megabytes:.0f} MB")
    print(f"  {spent[1] / spent[0]:.1f} times the CPU")


def _children_cpu() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--files", type=int, default=32)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", choices=["throughput", "again", "hour"])
    options = parser.parse_args()
    music = dense_music(options.shared)
    parts = {
        "throughput": lambda folder: throughput(music, folder, options.files, options.repeats),
        "again": lambda folder: second_run(music, folder, 2000),
        "hour": lambda folder: long_recordings(music, folder),
    }
    print(f"{os.cpu_count()} cores")
    for name in [options.only] if options.only else parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
