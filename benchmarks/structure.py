"""Scores the multi-part structure beside the paper's method, and times the whole command."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
import soundfile
import soxr

import earwitness
from benchmarks.harmony import SONGS, pieces
from benchmarks.pairwise import on_true_bars, score
from benchmarks.speed import measure
from benchmarks.true_repeats import Truth, read_truth
from blackboard import calibration_error
from knowledge_sources.repeats.baseline import smith_goto
from knowledge_sources.units import RATE
from knowledge_sources.vocabulary import Repeat

TUNED_ON = [f"RWC_P{n:03}" for n in (2, 3, 6, 7, 10, 11, 14, 15, 18, 22, 26, 30, 33, 37, 41, 45)]
UNSEEN = [f"RWC_P{number:03}" for number in range(49, 78, 4)]
SETS = {"eight": SONGS, "tuning": TUNED_ON, "unseen": UNSEEN}
# Generous F falls as parts are added, so these are also scored alone, against the paper's six.
SIX = ("melody", "inner voices", "bass", "left backing", "right backing", "top end")
METHODS = ("ours", "ours, with the diagonal", "six of ours", "the paper", "the paper, unseparated")


def judged_repeats(result: earwitness.Transcription, truth: Truth) -> Iterator[tuple[float, bool]]:
    """Each untransposed repeat's belief, and whether its part's track repeats, where it plays."""
    found = result.structure
    numbers = on_true_bars(range(1, len(found.bars)), np.array(found.bars), truth.bars)
    true_bar = {number: at for at, number in enumerate(numbers)}
    for track, part, _ in score(truth, found.bars, [each.labels for each in found.parts]).pairing:
        repeats = result.board.query(Repeat).where(layer=found.parts[part].name, semitones=0)
        for repeat, belief in zip(repeats, repeats.belief, strict=True):
            bar, model = true_bar.get(repeat.bar), true_bar.get(repeat.model)
            if bar is not None and model is not None and truth.repeats[track][bar, bar]:
                yield belief, truth.repeats[track][bar, model]


def figures(result: earwitness.Transcription, audio: Path, truth: Truth) -> list[float]:
    """The number of parts, and then each of the `METHODS`' generous and strict F, on our bars."""
    found = result.structure
    samples, rate = soundfile.read(audio, dtype="float32", always_2d=True)
    samples, ours = soxr.resample(samples, rate, RATE), [part.labels for part in found.parts]
    scores = [score(truth, found.bars, ours, diagonal=diagonal) for diagonal in (False, True)]
    six = [part.labels for part in found.parts if part.name.startswith(SIX)]
    scores.append(score(truth, found.bars, six))
    for separate in (True, False):
        channels = smith_goto(samples, np.array(found.bars), separate=separate)
        copies = 1 if separate else 6  # As the paper does, to compare like with like.
        scores.append(score(truth, found.bars, [each.labels for each in channels] * copies))
    return [len(ours), *(figure for each in scores for figure in each[:2])]


def _row(name: str, row: list[float]) -> str:
    pairs = (f"{row[at]:.3f} / {row[at + 1]:.3f}" for at in range(1, len(row), 2))
    return f"| {name} | {row[0]:.3g} | {' | '.join(pairs)} |"


def accuracy(shared: Path, songs: list[Path]) -> None:
    click.echo(f"| Song | Parts | {' | '.join(METHODS)} |\n|{'---|' * (len(METHODS) + 2)}")
    rows, judged = [], []
    for audio in songs:
        truth = read_truth(shared / "recordings" / "scores" / "rwc" / f"{audio.stem}.mid")
        result = earwitness.find_structure(audio, jobs=1)
        rows.append(figures(result, audio, truth))
        judged += judged_repeats(result, truth)
        click.echo(_row(audio.stem, rows[-1]))
    click.echo(_row("**mean**", np.mean(rows, axis=0).tolist()))
    belief, right = map(np.array, zip(*judged, strict=True))
    click.echo(
        f"\nCalibration error of {len(right)} repeats: {calibration_error(belief, right):.3f}"
    )


def speed(songs: list[Path]) -> None:
    click.echo("| Minutes | Clock seconds | Peak MB |\n|---|---|---|")
    medley = np.concatenate([soundfile.read(audio, dtype="int16")[0] for audio in songs])
    rate = soundfile.info(songs[0]).samplerate
    for minutes in (4, 60):
        with tempfile.TemporaryDirectory() as folder:
            audio = Path(folder, "song.wav")
            soundfile.write(audio, np.resize(medley, (60 * minutes * rate, 2)), rate)
            command = [sys.executable, "-m", "earwitness", "structure", str(audio), "-o", "{}"]
            seconds, megabytes, _ = measure(command)
        click.echo(f"| {minutes} | {seconds:.1f} | {megabytes:.0f} |")


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--shared", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--cache", type=Path, required=True, help="Keeps the rendered songs.")
@click.option("--font", type=Path, default="/usr/share/sounds/sf2/FluidR3_GM.sf2")
@click.option("--songs", type=click.Choice(list(SETS)), default="eight")
@click.option("--timed", is_flag=True, help="Time the command on the songs end to end instead.")
def main(shared: Path, cache: Path, font: Path, songs: str, timed: bool) -> None:
    every = pieces(shared, cache, font, pop909=False, rwc=SETS[songs])
    rendered = [piece.audio for piece in every if piece.audio.stem in SETS[songs]]
    if timed:
        speed(rendered)
    else:
        accuracy(shared, rendered)


if __name__ == "__main__":
    main()
