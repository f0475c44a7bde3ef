"""Fits the sustain pedal's four weights: `python -m training.pedal POP909`.

Half a minute of each pedalled score is played on a sound font, with its pedal and without, and then
transcribed. It prints the weights for `knowledge_sources/parts/pedal.py`, and how well they do.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pretty_midi

import earwitness
from blackboard import Weights
from knowledge_sources.parts.pedal import THRESHOLD, possible_presses
from knowledge_sources.units import Bools, Floats

_FONTS = ("FluidR3_GM.sf2", "MuseScore_General_Full.sf2")
_START, _SECONDS = 40.0, 30.0
_TIMES = np.arange(0, _SECONDS, 0.02)


def passage(score: Path) -> pretty_midi.Instrument:
    """All the notes of a passage on one piano, with the accompaniment's pedal."""
    tracks, piano = pretty_midi.PrettyMIDI(str(score)).instruments, pretty_midi.Instrument(0)
    for note in (note for track in tracks for note in track.notes):
        if 0 <= (start := note.start - _START) < _SECONDS:
            end = min(note.end - _START, _SECONDS)
            piano.notes.append(pretty_midi.Note(note.velocity, note.pitch, start, end))
    for move in tracks[-1].control_changes:
        if move.number == 64 and 0 <= (time := move.time - _START) < _SECONDS:
            piano.control_changes.append(pretty_midi.ControlChange(64, move.value, time))
    return piano


def heard(piano: pretty_midi.Instrument, font: Path) -> Floats:
    """The transcription's onsets, offsets and pitches."""
    with tempfile.TemporaryDirectory() as folder:
        score, audio = Path(folder, "a.mid"), Path(folder, "a.wav")
        midi = pretty_midi.PrettyMIDI()
        midi.instruments.append(piano)
        midi.write(str(score))
        options = ["-niq", "-o", "synth.dynamic-sample-loading=1", "-r", "16000", "-F", audio]
        subprocess.run(["fluidsynth", *options, font, score], check=True)
        return np.array([note[1:4] for note in earwitness.transcribe(audio, jobs=1).notes]).T


def pedalled(piano: pretty_midi.Instrument) -> Bools:
    """Whether the pedal is down at each of `_TIMES`."""
    moves = np.array([(0, 0), *((each.time, each.value) for each in piano.control_changes)])
    return moves[moves[:, 0].searchsorted(_TIMES, "right") - 1, 1] >= 64


def examples(scores: Path, fonts: Path) -> Iterator[tuple[int, Bools, Bools, dict[str, Floats]]]:
    """For each performance: its piece, the truth, the times in each press, and their measures."""
    pianos = [
        it for it in map(passage, sorted(scores.glob("*/*.mid"))) if pedalled(it).mean() > 0.3
    ]
    for piece, piano in enumerate(pianos):
        for moves in (piano.control_changes, []):
            piano.control_changes = moves
            start, end, pitch = heard(piano, fonts / _FONTS[piece % 2])
            down, up, _, measures = possible_presses(start, end, pitch.astype(int))
            within = (down[:, None] <= _TIMES) & (up[:, None] > _TIMES)
            yield piece, pedalled(piano), within, measures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores", type=Path)
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/sounds/sf2"))
    played = list(examples(**vars(parser.parse_args())))
    pieces = np.concatenate([[piece] * len(within) for piece, _, within, _ in played])
    frames = np.concatenate([within.sum(axis=1) for *_, within, _ in played])
    right = np.concatenate([(within & truth).sum(axis=1) for _, truth, within, _ in played])
    measures = {key: np.concatenate([each[3][key] for each in played]) for key in played[0][3]}

    def some(rows: Bools) -> dict[str, Floats]:
        return {key: values[rows] for key, values in measures.items()}

    def fit(rows: Bools) -> Weights:
        return Weights.fit(some(rows), (2 * right > frames)[rows], importance=frames[rows] / 50)

    kept = np.zeros(len(pieces), bool)
    for held_out in (pieces % 5 == fold for fold in range(5)):
        kept[held_out] = fit(~held_out).belief(some(held_out)) >= THRESHOLD
    down = sum(truth.sum() for _, truth, *_ in played)
    print(fit(frames > 0))
    print(
        f"{len(played) // 2} pieces, cross-validated, by time: the pedal is down for "
        f"{down / len(played) / len(_TIMES):.2f}; precision "
        f"{right[kept].sum() / frames[kept].sum():.2f}, recall {right[kept].sum() / down:.2f}"
    )


if __name__ == "__main__":
    main()
