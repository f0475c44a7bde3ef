"""Which bars truly repeat in each track of a MIDI file, after Smith and Goto (2017)."""

from pathlib import Path
from typing import NamedTuple

import mido
import numpy as np

from knowledge_sources.units import Bools, Floats, Ints

STEPS = 12
"""The steps of a piano roll in each beat."""
DRUM_CHANNEL = 9
OVERLAP = 0.9
"""The Dice overlap at which two bars repeat."""


class Truth(NamedTuple):
    """The bars' edges in seconds, and for each track a name and a (bars, bars) matrix of repeats.

    A bar repeats itself wherever the track plays.
    """

    bars: Floats
    names: list[str]
    repeats: list[Bools]


def track_notes(score: Path) -> list[tuple[str, Floats]]:
    """Each track that plays: its name, and rows of onset, offset, pitch and channel."""
    file = mido.MidiFile(score)
    timed = [(np.cumsum([each.time for each in track]), track) for track in file.tracks]
    changes = sorted(
        (tick, each.tempo)
        for ticks, track in timed
        for tick, each in zip(ticks, track, strict=True)
        if each.type == "set_tempo"
    )
    marks, tempos = np.array([(0, 500_000), *changes], float).T
    marks = np.append(marks, 2.0**40)
    seconds = np.append(0, np.cumsum(np.diff(marks) * tempos)) / 1e6 / file.ticks_per_beat
    tracks = []
    for ticks, track in timed:
        held: dict[tuple[int, int], float] = {}
        notes = []
        for time, each in zip(np.interp(ticks, marks, seconds), track, strict=True):
            if each.type in ("note_on", "note_off"):
                if (key := (each.note, each.channel)) in held:
                    notes.append((held.pop(key), time, *key))
                if each.type == "note_on" and each.velocity:
                    held[key] = time
        if notes:
            tracks.append((track.name, np.array(notes)))
    return tracks


def bar_rolls(notes: Floats, beats: Floats, downbeats: Ints) -> Bools:
    """Piano rolls shaped (bars, steps, 128). The last of the `downbeats` only ends a bar."""
    steps = np.interp(notes[:, :2], beats, STEPS * np.arange(len(beats)), left=np.nan)
    early = np.isnan(steps)
    steps[early] = STEPS * (notes[:, :2][early] - beats[0]) / (beats[1] - beats[0])
    roll = np.zeros((STEPS * len(beats), 128), bool)
    for (first, last), pitch in zip(np.rint(steps).astype(int), notes[:, 2], strict=True):
        roll[max(first, 0) : max(last, first + 1, 0), int(pitch)] = True
    lengths = STEPS * np.diff(downbeats)
    rolls = np.zeros((len(lengths), lengths.max(initial=0), 128), bool)
    for bar, (first, length) in enumerate(zip(STEPS * downbeats, lengths, strict=False)):
        rolls[bar, :length] = roll[first : first + length]
    return rolls


def repeating(rolls: Bools) -> Bools:
    """Which two bars overlap by `OVERLAP`. A silent bar repeats nothing, not even itself."""
    cells = rolls.reshape(len(rolls), -1)
    cells = cells[:, cells.any(axis=0)].astype(np.float32)
    shared, areas = (cells @ cells.T).astype(float), cells.sum(axis=1, dtype=float)
    return np.asarray((2 * shared >= OVERLAP * (areas[:, None] + areas) - 1e-9) & (shared > 0))


def read_truth(score: Path) -> Truth:
    """The truth for a MIDI file, with the bars of the `.beats.csv` beside it."""
    beats, numbers = np.loadtxt(score.with_suffix(".beats.csv"), delimiter=";", skiprows=1).T
    downbeats = np.flatnonzero(numbers == 1)
    tracks = track_notes(score)
    repeats = [repeating(bar_rolls(notes, beats, downbeats)) for _, notes in tracks]
    return Truth(beats[downbeats], [name for name, _ in tracks], repeats)
