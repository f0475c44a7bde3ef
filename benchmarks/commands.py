"""Times every command, and the same work as a Python script, on 5 seconds and on 10 minutes.

Each cell is a new process, imports included: its CPU seconds, clock seconds and peak megabytes.
It needs a Unix and, for the clock's figures, a machine with nothing else to do.
"""

import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.command_inputs import make_inputs
from benchmarks.speed import Usage, measure
from earwitness.formats import FORMATS

LENGTHS = (5, 600)
WAYS = ("command", "python")
_EARWITNESS = str(Path(sys.executable).with_name("earwitness"))
_LOAD = "result = earwitness.load('song.board')\n"
_EDIT = "with earwitness.editing('song.board') as result: "
# What a browser needs before it can draw the notes.
_VISIT = """
from urllib.request import ProxyHandler, build_opener
for name in "?", "outline?": build_opener(ProxyHandler({})).open(url.replace("?", name)).read()
"""
_VIEW = f"""
import atexit, subprocess, sys
viewer = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, text=True)
atexit.register(lambda: (viewer.terminate(), viewer.wait()))
url = viewer.stdout.readline().split()[-1]
{_VISIT}"""


class Job(NamedTuple):
    """One row. It runs in a folder with the inputs in `in`, and copies of what `after` wrote."""

    name: str
    command: str
    python: str
    after: str = ""
    driver: tuple[str, ...] = ()


def _transcribing(profile: str) -> Job:
    return Job(
        f"transcribe {profile}",
        f"transcribe in/song.mp3 --profile {profile}",
        f"earwitness.transcribe('in/song.mp3', profile='{profile}').save('song.mid')",
    )


def _on_board(name: str, command: str, python: str, driver: tuple[str, ...] = ()) -> Job:
    return Job(name, command, python, "transcribe default", driver)


def _exporting(name: str) -> Job:
    board, after = {
        "Event": ("office.board", "events"),
        "Section": ("song.board", "structure"),
    }.get(FORMATS[name].holds, ("song.board", "transcribe default"))
    return Job(
        f"export {name}",
        f"export {board} --format {name} -o out",
        f"earwitness.load('{board}').save('out{FORMATS[name].suffix}')",
        after,
    )


def _separating(method: str, audio: str) -> Job:
    return Job(
        f"separate {method}",
        f"separate in/{audio} --method {method}",
        f"earwitness.separate('in/{audio}', method='{method}').save('stem')",
    )


def _learning(kind: str, folder: str) -> Job:
    return Job(
        f"learn {kind}",
        f"learn {kind} in/{folder} -o model",
        f"earwitness.learn_{kind}('in/{folder}', 'model')",
    )


_JOBS = (
    *map(_transcribing, ("fast", "default", "full")),
    _on_board(
        "why",
        "why song.board --at 2 --pitch E4",
        f"{_LOAD}print(result.why(at=2, pitch='E4'))",
    ),
    _on_board("correct", "correct song.board --add 2 2.5 F#6", f"{_EDIT}result.add(2, 2.5, 'F#6')"),
    Job("relearn", "correct song.board --relearn", f"{_EDIT}result.relearn()", "correct"),
    _on_board(
        "adjust", "adjust song.board --sensitivity 1", f"{_EDIT}result.adjust(sensitivity=1)"
    ),
    _on_board(
        "evaluate",
        "evaluate song.mid song.board",
        "print(earwitness.evaluate('song.mid', 'song.board').text())",
    ),
    Job("structure", "structure in/song.mp3", "earwitness.find_structure('in/song.mp3').structure"),
    _separating("ica", "room.wav"),
    _separating("parts", "song.mp3"),
    _separating("nmf", "song.mp3"),
    _separating("speech", "show.wav"),
    _learning("instrument", "violin"),
    _learning("speech", "reader"),
    _learning("events", "examples"),
    Job(
        "events",
        "events in/office.wav --model model",
        "earwitness.find_events('in/office.wav', 'model').events",
        "learn events",
    ),
    *map(_exporting, FORMATS),
    _on_board(
        "export quantised with bends",
        "export song.board --quantize --pitch-bends -o out",
        f"{_LOAD}result.save('out.mid', quantize=True, pitch_bends=True)",
    ),
    Job("knowledge", "knowledge", "earwitness.knowledge()"),
    Job("trace audio", "trace in/song.mp3", "earwitness.trace('in/song.mp3')"),
    _on_board("trace board", "trace song.board", "earwitness.trace('song.board')"),
    _on_board(
        "view",
        "view song.board --no-browser",
        f"url = (viewer := earwitness.view('song.board', browser=False)).url{_VISIT}viewer.close()",
        (sys.executable, "-u", "-c", _VIEW),
    ),
)
JOBS = {job.name: job for job in _JOBS}


def _results(job: Job, inputs: Path) -> Path:
    return inputs.with_name(f"{inputs.name}-{job.name.replace(' ', '-')}")


def run(job: Job, way: str, inputs: Path) -> Usage:
    """Do a job once. What its command writes is kept beside the inputs, if other jobs need it."""
    if job.after and not _results(JOBS[job.after], inputs).exists():
        run(JOBS[job.after], "command", inputs)
    # A board names its audio, so every job must find that by the same path.
    shutil.rmtree(folder := inputs.with_name(f"{inputs.name}-running"), ignore_errors=True)
    folder.mkdir()
    if job.after:
        shutil.copytree(_results(JOBS[job.after], inputs), folder, dirs_exist_ok=True)
    (folder / "in").symlink_to(inputs)
    with chdir(folder):
        if way == "python":
            return measure([sys.executable, "-c", f"import earwitness\n{job.python}"])
        used = measure([*job.driver, _EARWITNESS, *job.command.split()])
    if any(other.after == job.name for other in _JOBS):
        (folder / "in").unlink()
        shutil.rmtree(_results(job, inputs), ignore_errors=True)
        folder.rename(_results(job, inputs))
    return used


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, path_type=Path))
@click.option("--only", metavar="NAME", multiple=True, help="Rows whose names start with this.")
@click.option("--way", "ways", type=click.Choice(WAYS), multiple=True, default=WAYS)
@click.option("--seconds", "lengths", type=click.IntRange(5), multiple=True, default=LENGTHS)
@click.option("--cache", type=Path, help="A folder in which to keep the inputs and the boards.")
@click.option("--font", type=Path, default="/usr/share/sounds/sf2/FluidR3_GM.sf2")
def main(
    shared: Path,
    only: tuple[str, ...],
    ways: tuple[str, ...],
    lengths: tuple[int, ...],
    cache: Path | None,
    font: Path,
) -> None:
    for start in only:
        if not any(name.startswith(start) for name in JOBS):
            raise click.UsageError(f"no row starts with {start!r}: there are {', '.join(JOBS)}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (cache or Path(scratch)).resolve()
        inputs = {seconds: make_inputs(shared, folder, font, seconds) for seconds in lengths}
        columns = [(seconds, way) for seconds in lengths for way in ways]
        headings = " | ".join(f"{seconds} s, {way}" for seconds, way in columns)
        print(f"| CPU s / clock s / MB | {headings} |\n|---{'|---' * len(columns)}|")
        for job in _JOBS:
            if job.name.startswith(only or ""):
                used = (run(job, way, inputs[seconds]) for seconds, way in columns)
                cells = (f"{it.cpu:.2f} / {it.clock:.2f} / {it.megabytes:.0f}" for it in used)
                print(f"| {job.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
