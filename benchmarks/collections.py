"""Collections and long recordings: `python -m benchmarks.collections SHARED [PART...]`.

The parts are `throughput`, `again`, `hour` and `options`. The inputs are dense music, as stereo WAV
files at 44.1 kHz. It needs a Unix, 1.5 GB of temporary space, and a quiet machine.
"""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.running import run_parts
from benchmarks.speed import RATE, Usage, dense_music, measure
from knowledge_sources.units import Floats

_FILES, _FILE_SECONDS, _REPEATS = 24, 60, 3
_COPIES = 2000


def cost_of(line: str) -> Usage:
    """Run a command of ours."""
    return measure([sys.executable, "-m", "earwitness", *line.split()])


@contextmanager
def _workplace(shared: Path) -> Iterator[Floats]:
    music = dense_music(shared)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield music


def write_looped(name: str, music: Floats, seconds: int, skip: int = 0) -> None:
    """Write `seconds` of the music, going round, from `skip` seconds in."""
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with soundfile.SoundFile(name, "w", RATE, 2) as file:
        for second in range(skip, skip + seconds):
            file.write(music[np.arange(second * RATE, (second + 1) * RATE) % len(music)])


def _results(folder: str) -> dict[Path, bytes]:
    """Every file but the boards, which record how long each firing took."""
    files = (path for path in Path(folder).rglob("*.*") if path.suffix != ".board")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def throughput(shared: Path) -> None:
    """One process against two, turn about."""
    with _workplace(shared) as music:
        for number in range(_FILES):
            write_looped(f"in/album{number % 3}/{number}.wav", music, _FILE_SECONDS, 17 * number)
        line = "transcribe in -o out{0} --format midi,csv --jobs {0} --force"
        costs = [[cost_of(line.format(jobs)) for jobs in (1, 2)] for _ in range(_REPEATS)]
        same = _results("out1") == _results("out2")
    one, two = (Usage(*each) for each in np.median(costs, axis=0))
    print(f"{_FILES} files of {_FILE_SECONDS} s\n  --jobs 1: {one}\n  --jobs 2: {two}")
    print(f"  {one.clock / two.clock:.2f} times the throughput; identical results: {same}")


def again(shared: Path) -> None:
    """Nothing is left to do. Copies are not the files that their boards saw, so each is hashed."""
    with _workplace(shared) as music:
        write_looped("first/a.wav", music, 2)
        cost_of("transcribe first -o first")
        for number in range(_COPIES):
            shutil.copytree("first", f"many/{number}")
        print(f"{_COPIES} files that are up to date: {cost_of('transcribe many -o many')}")


def hour(shared: Path) -> None:
    """Six minutes against an hour."""
    costs = []
    with _workplace(shared) as music:
        for minutes in (6, 60):
            write_looped("long.wav", music, 60 * minutes)
            costs.append(cost_of("transcribe long.wav -o {}"))
            print(f"{minutes} minutes: {costs[-1]}", flush=True)
    print(f"  {costs[1].cpu / costs[0].cpu:.1f} times the CPU")


def options(shared: Path) -> None:
    """A time range and a change of mind, against the whole of ten minutes."""
    with _workplace(shared) as music:
        write_looped("a.wav", music, 600)
        for line in (
            "transcribe a.wav",
            "transcribe a.wav -o part --start 5:00 --end 5:30",
            "export a.board -o fewer --sensitivity -1",
            "adjust a.board --lowest C4",
        ):
            print(f"{line}: {cost_of(line)}", flush=True)


if __name__ == "__main__":
    run_parts(__doc__, throughput, again, hour, options)
