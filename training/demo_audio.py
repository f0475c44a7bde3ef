"""Renders the recordings of `earwitness demo` and of `demos/`, with their true notes.

Run `python -m training.demo_audio`. It needs the `fluidsynth` program and the FluidR3 sound font
(Frank Wen, MIT licence). The music was written for this project, but for a nursery rhyme and the
opening of Bach's prelude BWV 846. The samples are the same on every run; the Ogg container's serial
number is not.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import mido
import numpy as np
import soundfile

from earwitness.demo import MELODY, PIANO
from earwitness.midi import midi_bytes
from earwitness.result import TranscribedNote
from knowledge_sources.units import parse_pitch

RATE = 22_050
LEAD_IN, TAIL = 0.25, 0.6  # Seconds.
DEMOS = Path(__file__).parents[1] / "demos" / "recordings"
_PRELUDE = ("C4 E4 G4 C5 E5", "C4 D4 A4 D5 F5", "B3 D4 G4 D5 F5", "C4 E4 G4 C5 E5")  # By bar.


class Piece(NamedTuple):
    """Each voice is a row of `PITCHES:BEATS`, where `+` joins a chord and `-` is a rest."""

    path: Path
    program: int
    vibrato: int
    beat: float
    voices: dict[int, str]  # By velocity.


PIECES = (
    Piece(
        MELODY,
        program=68,  # Oboe.
        vibrato=70,
        beat=0.5,
        voices={92: "D4:1 G4:1 G4:1 A4:.5 B4:.5 D5:2 C5:.5 B4:.5 A4:1 E5:1.5 D5:.5 F#4:1 G4:2.5"},
    ),
    Piece(
        PIANO,
        program=0,
        vibrato=0,
        beat=0.55,
        voices={
            92: "E5:1 D5:.5 C5:.5 G5:1 E5:1 F5:1 E5:.5 D5:.5 A5:1 F5:1 E5:1 D5:1 C5:2",
            70: "-:1 E4+G4:1 -:1 A4+C5:1 -:1 F4+A4:1 -:1 A4+D5:1 G4:1 F4+B4:1 E4+G4:2",
            80: "C3:2 A2:2 D3:2 F3:2 G3:1 G2:1 C3:2",
        },
    ),
    Piece(
        DEMOS / "mary.ogg",
        program=0,
        vibrato=0,
        beat=0.55,
        voices={88: "E4:1 D4:1 C4:1 D4:1 E4:1 E4:1 E4:2"},
    ),
    Piece(
        DEMOS / "prelude.ogg",
        program=0,
        vibrato=0,
        beat=0.22,
        voices={
            velocity: " ".join(2 * figure.format(*bar.split()) for bar in _PRELUDE)
            for velocity, figure in (
                (78, "{0}:8 "),
                (72, "-:1 {1}:7 "),
                (76, "-:2 {2}:1 {3}:1 {4}:1 {2}:1 {3}:1 {4}:1 "),
            )
        },
    ),
)


def notes_of(piece: Piece) -> list[TranscribedNote]:
    """The notes as played: each is released a little early, so that a repeated one is heard."""
    notes = []
    for velocity, voice in piece.voices.items():
        onset = LEAD_IN
        for names, beats in (word.split(":") for word in voice.split()):
            end = onset + float(beats) * piece.beat
            for name in names.split("+") if names != "-" else ():
                notes.append(
                    TranscribedNote("", onset, end - 0.06, parse_pitch(name), velocity, 0.0, 1.0)
                )
            onset = end
    return sorted(notes)


def played(score: Path, sound_font: Path) -> np.ndarray:
    """A MIDI file as two channels at `RATE`."""
    with tempfile.TemporaryDirectory() as folder:
        sound = Path(folder, "sound.wav")
        options = ["-niq", "-C0", "-O", "float", "-r", str(RATE), "-F", str(sound)]
        subprocess.run(["fluidsynth", *options, str(sound_font), str(score)], check=True)
        return soundfile.read(sound)[0]


def render(piece: Piece, sound_font: Path) -> np.ndarray:
    """The piece as one channel at `RATE`."""
    notes = notes_of(piece)
    with tempfile.TemporaryDirectory() as folder:
        score = Path(folder, "score.mid")
        score.write_bytes(midi_bytes(notes))
        midi = mido.MidiFile(score)
        midi.tracks[0][:0] = [
            mido.Message("program_change", program=piece.program),
            mido.Message("control_change", control=1, value=piece.vibrato),
        ]
        midi.save(score)
        samples = played(score, sound_font).mean(axis=1)
    samples = samples[: round((max(note.offset for note in notes) + TAIL) * RATE)]
    fade = np.minimum(1, np.arange(len(samples))[::-1] / (0.1 * RATE))
    return samples * fade * (0.7 / np.abs(samples).max())


def chosen_font() -> Path:
    """The sound font that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sound-font", type=Path, default="/usr/share/sounds/sf2/FluidR3_GM.sf2")
    return parser.parse_args().sound_font


def main(pieces: Sequence[Piece] = PIECES) -> None:
    """Write every piece's audio and notes."""
    sound_font = chosen_font()
    for piece in pieces:
        soundfile.write(piece.path, render(piece, sound_font), RATE)
        rows = [f"{n.onset:.4f},{n.offset:.4f},{n.pitch}\n" for n in notes_of(piece)]
        truth = "".join(["onset,offset,pitch\n", *rows])
        piece.path.with_suffix(".truth.csv").write_text(truth, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
