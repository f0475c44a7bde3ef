"""Times the exports and scores the quantiser: `python -m benchmarks.exports SHARED [PART...]`."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from music21 import corpus

import earwitness
from benchmarks.running import run_parts
from earwitness.audio.file import AudioFile
from earwitness.exports.grid import grid_of
from earwitness.exports.quantising import STEPS, played_beats, snap
from knowledge_sources.units import RATE, Floats

_TUNING = ("bach/bwv66.6", "mozart/k155/movement1", "beethoven/opus59no1/movement1", "beach")
_TUNING += ("joplin", "schubert/Lindenbaum", "chopin/mazurka06-2")
_HELD_OUT = ("mozart/k80/movement1", "beethoven/opus59no2/movement2", "haydn/opus1no1/movement3")
_HELD_OUT += ("schumann_robert/opus48no2", "beethoven/opus18no1/movement3", "verdi", "corelli")


def written_onsets(works: tuple[str, ...]) -> Iterator[Floats]:
    """Each staff's onsets in quarter notes, from the scores that come with music21."""
    for work in works:
        for staff in corpus.parse(work).parts:
            onsets, line = [], 0.0
            # Some bars are overfull in the corpus, and must not shift those after them.
            for bar in staff.getElementsByClass("Measure"):
                struck = (n for n in bar.flatten().notes if not n.tie or n.tie.type == "start")
                onsets += [line + bar.paddingLeft + n.offset for n in struck if n.quarterLength]
                line += bar.barDuration.quarterLength
            yield np.sort(np.rint(np.array(onsets, float) * STEPS)) / STEPS


def snapped_right(staves: list[Floats], jitter: float) -> tuple[float, float]:
    """The shares of all onsets, and of triplets', that come back to where they were written."""
    rng, right = np.random.default_rng(0), []
    for written in staves:
        count = int(written.max()) + 3
        beats = np.cumsum(rng.uniform(0.45, 0.9) * (1 + 0.05 * np.sin(np.arange(count) / 3)))
        onsets = np.interp(written, np.arange(count), beats) + rng.normal(0, jitter, len(written))
        grid = grid_of((beats + rng.normal(0, 0.01, count)).tolist(), [1] * count)
        start = snap(onsets, onsets + 0.1, played_beats(grid, onsets, beats[-1])).start
        first = round(float(grid.position(beats[0])) - grid.lead) + 1
        right.append(np.abs(start / STEPS - first - written) < 1e-3)
    found, written = np.concatenate(right), np.concatenate(staves)
    return found.mean(), found[np.rint(written * STEPS) % 3 > 0].mean()


def quantising(shared: Path) -> None:
    print("| Scores | Onsets | Jitter 10 ms | 20 ms | 35 ms |\n|---|---|---|---|---|")
    for label, works in ("tuned on", _TUNING), ("held out", _HELD_OUT):
        staves = list(written_onsets(works))
        cells = ("{:.3f} / {:.3f}".format(*snapped_right(staves, s)) for s in (0.01, 0.02, 0.035))
        print(f"| {label} | {sum(map(len, staves)):,} | {' | '.join(cells)} |")


def piano(shared: Path, seconds: int) -> earwitness.Transcription:
    """A minute of piano, played over and over."""
    clip = AudioFile(shared / "recordings/notes/piano/maps-Am_chpn_op33_2.flac")
    minute = np.concatenate(list(clip.blocks()))
    return earwitness.transcribe(np.resize(minute, (seconds * RATE, *minute.shape[1:])), rate=RATE)


def timing(shared: Path) -> None:
    """How far the tempo map moves an hour's notes, as pretty_midi reads them."""
    result = piano(shared, 3600)
    heard = sorted((note.pitch, note.onset, note.offset) for note in result.notes)
    tracks = result.to_pretty_midi().instruments
    read = sorted((note.pitch, note.start, note.end) for track in tracks for note in track.notes)
    _, onset, offset = 1000 * np.abs(np.subtract(read, heard)).max(axis=0)
    print(f"{len(read):,} notes: onsets move by {onset:.2f} ms at most, and ends by {offset:.2f}")


def speed(shared: Path) -> None:
    jobs = {
        "MIDI": lambda result, folder: result.save(folder / "a.mid"),
        "quantised": lambda result, folder: result.save(folder / "b.mid", quantize=True),
        "bends": lambda result, folder: result.save(folder / "b.mid", pitch_bends=True),
        "MusicXML": lambda result, folder: result.save(folder / "a.musicxml"),
        "JAMS": lambda result, folder: result.save(folder / "a.jams"),
        "sonify": lambda result, folder: result.save(folder / "a.wav"),
        "evaluate": lambda result, folder: earwitness.evaluate(folder / "a.mid", result).text(),
    }
    print(f"| CPU ms | Notes | {' | '.join(jobs)} |\n|---|---{'|---' * len(jobs)}|")
    for seconds in (5, 60, 600):
        result, cells = piano(shared, seconds), []
        with tempfile.TemporaryDirectory() as folder:
            for job in jobs.values():
                began = time.process_time()
                job(result, Path(folder))
                cells.append(f"{(time.process_time() - began) * 1000:.0f}")
        label = f"{seconds} s" + ", with the imports" * (seconds == 5)
        print(f"| {label} | {len(result.notes):,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    run_parts(__doc__, quantising, timing, speed)
