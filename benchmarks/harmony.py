"""Scores chords, beats, downbeats and key, through the board, and prints Markdown tables."""

import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import mir_eval
import numpy as np
import soundfile
import soxr
from threadpoolctl import threadpool_limits

from blackboard import Blackboard, KnowledgeSource
from blackboard.journal import time_spent
from knowledge_sources.harmony import HARMONY
from knowledge_sources.rhythm import RHYTHM
from knowledge_sources.spectrum.downmix import downmix
from knowledge_sources.spectrum.recording import recording_tiles
from knowledge_sources.spectrum.spectra import spectrum
from knowledge_sources.spectrum.tuning import tuning
from knowledge_sources.units import RATE, Floats
from knowledge_sources.vocabulary import Beat, Chord, Key, Recording
from scheduler import Scheduler

SONGS = [f"RWC_P{number:03}" for number in range(1, 30, 4)]
SCORES = ("majmin", "sevenths", "with bass", "beats", "downbeats", "key", "key, weighted")
Labels = tuple[Floats, list[str]]


class Piece(NamedTuple):
    """A recording and whichever labels it has. `beats` has rows of time and number in the bar."""

    group: str
    audio: Path
    chords: Labels | None = None
    beats: Floats | None = None
    keys: Labels | None = None


def _labels(path: Path, separator: str | None = None, header: int = 0) -> Labels:
    rows = np.loadtxt(path, str, comments=None, delimiter=separator, skiprows=header, ndmin=2)
    return rows[:, :2].astype(float), rows[:, 2].tolist()


def rendered(score: Path, cache: Path, font: Path) -> Path:
    """A MIDI file's sound, which is kept in `cache`."""
    if not (audio := cache / f"{score.stem}.wav").exists():
        cache.mkdir(parents=True, exist_ok=True)
        unfinished = audio.with_suffix(".part.wav")
        command = ["fluidsynth", "-ni", "-r", "22050", "-F", *map(str, (unfinished, font, score))]
        subprocess.run(command, check=True, capture_output=True)
        unfinished.replace(audio)
    return audio


def pieces(
    shared: Path, cache: Path, font: Path, *, pop909: bool, rwc: Sequence[str] = SONGS
) -> Iterator[Piece]:
    """The eight songs, the real recordings, and if asked the POP909 songs kept out of training."""
    recordings = shared / "recordings"
    for score in (recordings / "scores" / "rwc" / f"{name}.mid" for name in rwc):
        chords = _labels(score.with_suffix(".chords.csv"), ";", 1)
        beats = np.loadtxt(score.with_suffix(".beats.csv"), delimiter=";", skiprows=1)
        yield Piece("eight songs", rendered(score, cache, font), chords, beats)
    for group in ("chords", "beats"):
        for audio in sorted((recordings / group).glob("*.flac")):
            lab, text = audio.with_suffix(".chords.lab"), audio.with_suffix(".beats.txt")
            chords_there = _labels(lab) if lab.exists() else None
            yield Piece(group, audio, chords_there, np.loadtxt(text) if text.exists() else None)
    if pop909:
        from training.chords.pop909 import songs  # Needs the training extra.

        for song in songs(recordings / "scores" / "pop909", held_out=True):
            times, _, downbeats = np.loadtxt(song / "beat_midi.txt").T
            yield Piece(
                "POP909",
                rendered(song / f"{song.name}.mid", cache, font),
                _labels(song / "chord_midi.txt"),
                np.stack([times, downbeats], axis=1),
                _labels(song / "key_audio.txt"),
            )


def listen(audio: Path, sources: Sequence[KnowledgeSource] = (*HARMONY, *RHYTHM)) -> Blackboard:
    """A board with what `sources` make of a recording's spectra: its chords, keys and beats."""
    samples, rate = soundfile.read(audio, dtype="float32", always_2d=True)
    board = Blackboard()
    for tile in recording_tiles([soxr.resample(samples, rate, RATE)]):
        board.post(tile)
    Scheduler(board, [downmix, tuning, spectrum, *sources]).run()
    return board


def chord_scores(truth: Labels, found: Labels) -> dict[str, float]:
    """The share of the time that chords agree, by three of mir_eval's rules. A gap is no chord."""
    edges = np.unique(np.clip([*truth[0].flat, *found[0].flat], truth[0].min(), truth[0].max()))
    middles = (edges[1:] + edges[:-1]) / 2
    named = [mir_eval.util.interpolate_intervals(*each, middles, "N") for each in (truth, found)]
    rules = mir_eval.chord.majmin, mir_eval.chord.sevenths, mir_eval.chord.majmin_inv
    return {
        name: mir_eval.chord.weighted_accuracy(rule(*named), np.diff(edges))
        for name, rule in zip(SCORES, rules, strict=False)
    }


def beat_scores(truth: Floats, times: Floats, numbers: Floats) -> dict[str, float]:
    """F-measures at 70 ms, over the whole recording."""
    return {
        "beats": mir_eval.beat.f_measure(truth[:, 0], times),
        "downbeats": mir_eval.beat.f_measure(truth[truth[:, 1] == 1, 0], times[numbers == 1]),
    }


def _longest(intervals: Floats, labels: list[str]) -> str:
    seconds = np.diff(intervals)[:, 0]
    return max(labels, key=lambda label: seconds[np.array(labels) == label].sum(), default="X")


def scores(piece: Piece, board: Blackboard) -> dict[str, float]:
    """Every score that the piece has labels for. Its key is the one that lasts longest."""
    chords, keys = (
        (np.stack([found.start, found.end], axis=1), [each.label for each in found])
        for found in (board.query(Chord), board.query(Key))
    )
    result = chord_scores(piece.chords, chords) if piece.chords else {}
    if piece.beats is not None:
        result |= beat_scores(piece.beats, board.query(Beat).start, board.query(Beat).number)
    if piece.keys:
        true_key = _longest(*piece.keys).replace(":", " ") + "or"
        weighted = mir_eval.key.weighted_score(true_key, _longest(*keys))
        result |= {"key": float(weighted == 1), "key, weighted": weighted}
    return result


def _row(name: str, results: list[dict[str, float]]) -> str:
    columns = ([each[score] for each in results if score in each] for score in SCORES)
    return f"| {name} | {' | '.join(f'{np.mean(c):.3f}' if c else '' for c in columns)} |"


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--shared", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--cache", type=Path, required=True, help="Keeps the rendered songs.")
@click.option("--font", type=Path, default="/usr/share/sounds/sf2/FluidR3_GM.sf2")
@click.option("--pop909", is_flag=True, help="Also the held-out POP909 songs, which have keys.")
def main(shared: Path, cache: Path, font: Path, pop909: bool) -> None:
    groups: dict[str, list[dict[str, float]]] = {}
    spent: Counter[str] = Counter()
    seconds = 0.0
    click.echo(f"| Recording | {' | '.join(SCORES)} |\n|{'---|' * (len(SCORES) + 1)}")
    for piece in pieces(shared, cache, font, pop909=pop909):
        with threadpool_limits(1):
            board = listen(piece.audio)
        groups.setdefault(piece.group, []).append(result := scores(piece, board))
        spent.update(time_spent(board.journal))
        seconds += board.query(Recording).end.max()
        click.echo(_row(piece.audio.stem, [result]))
    for group, results in groups.items():
        click.echo(_row(f"**{group}**", results))
    click.echo("\n| Knowledge source | CPU seconds for a second of audio |\n|---|---|")
    for source in (*HARMONY, *RHYTHM):
        click.echo(f"| {source.name} | {spent[source.name] / seconds:.5f} |")


if __name__ == "__main__":
    main()
