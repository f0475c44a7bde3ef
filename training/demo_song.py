"""Writes and renders the song of `demos/song_structure.py`: `python -m training.demo_song`.

The music was written for this project. It needs what `training.demo_audio` needs.
"""

import numpy as np
import soundfile
from pretty_midi import ControlChange, Instrument, Note, PrettyMIDI

from knowledge_sources.units import parse_pitch
from training.demo_audio import DEMOS, RATE, chosen_font, played

TEMPO = 128
# Each track's General MIDI program, its pan from 0 to 127, and its velocity.
TRACKS = {
    "flute": (73, 64, 104),
    "guitar": (25, 8, 84),
    "strings": (48, 120, 70),
    "bass": (33, 64, 100),
    "drums": (0, 64, 92),
}
CHORDS = {
    "C": "C2 G3 C4 E4",
    "Am": "A1 A3 C4 E4",
    "F": "F2 A3 C4 F4",
    "G": "G1 G3 B3 D4",
    "Dm": "D2 A3 D4 F4",
    "Em": "E2 G3 B3 E4",
}
# A bar is its chord and then its tune, in eighths. A dash holds a note on, and a dot is a rest.
INTRO = ["C", "Am", "F", "G"]
VERSE = [
    "C E5 - G5 - E5 D5 C5 -",
    "Am C5 - E5 - - - . .",
    "F A5 - F5 - C5 D5 F5 -",
    "G D5 - - - B4 C5 D5 -",
    "C E5 - G5 - E5 D5 C5 -",
    "Am C5 - E5 - - - . .",
    "F F5 E5 D5 C5 A4 - C5 -",
    "G G5 - - - - - . .",
]
CHORUS = [
    "F C6 - - A5 - - F5 -",
    "G B5 - D6 - B5 A5 G5 -",
    "Em G5 - - E5 G5 - B5 -",
    "Am A5 - - - - - E5 G5",
    "Dm F5 - A5 - D6 - C6 A5",
    "G B5 - G5 - - - A5 B5",
    "C C6 - G5 E5 - G5 - -",
    "C C6 - - - - - . .",
]
FORM = [(INTRO, 0), (VERSE, 0), (CHORUS, 0), (VERSE, 0), (CHORUS, 2)]  # With semitones up.
KICK, SNARE, HAT = 36, 38, 42


def line(words):
    """The eighth, the length and the pitch of each note of a tune."""
    notes = []
    for at, word in enumerate(words):
        if word == "-":
            notes[-1][1] += 1
        elif word != ".":
            notes.append([at, 1, parse_pitch(word)])
    return notes


def arranged(bar, section):
    """What each track plays in a bar."""
    chord, *tune = bar.split()
    root, *tones = map(parse_pitch, CHORDS[chord].split())
    if section is CHORUS:
        guitar = [(at, 2, pitch) for at in (0, 3, 6) for pitch in tones]
        bass = [(at, 1, root + 7 * (at in (3, 7))) for at in range(8)]
        drums = [(at, 1, KICK) for at in (0, 3, 4, 7)] + [(at, 1, HAT) for at in range(8)]
    else:
        guitar = [(at, 1, tones[step]) for at, step in enumerate((0, 1, 2, 1, 0, 2, 1, 2))]
        bass = [(0, 3, root), (3, 1, root), (4, 4, root)]
        drums = [(0, 1, KICK), (4, 1, KICK)] + [(at, 1, HAT) for at in range(0, 8, 2)]
    return {
        "flute": line(tune),
        "guitar": guitar,
        "strings": [(0, 8, pitch + 12) for pitch in tones[:2]] * (section is CHORUS),
        "bass": bass * (section is not INTRO),
        "drums": [*drums, (2, 1, SNARE), (6, 1, SNARE)],
    }


def song() -> PrettyMIDI:
    """The whole score."""
    score, eighth = PrettyMIDI(initial_tempo=TEMPO), 30 / TEMPO
    bars = [(arranged(bar, section), up) for section, up in FORM for bar in section]
    for name, (program, pan, velocity) in TRACKS.items():
        track = Instrument(program, name == "drums", name)
        track.control_changes.append(ControlChange(10, pan, 0))
        for number, (parts, up) in enumerate(bars):
            for at, length, pitch in parts[name]:
                start, key = (8 * number + at) * eighth, pitch + up * (not track.is_drum)
                track.notes.append(Note(velocity, key, start, start + length * eighth - 0.03))
        score.instruments.append(track)
    return score


if __name__ == "__main__":
    score = song()
    score.write(str(DEMOS / "song.mid"))
    samples = played(DEMOS / "song.mid", chosen_font())[: round((score.get_end_time() + 1) * RATE)]
    samples *= 0.7 / np.abs(samples).max()
    soundfile.write(DEMOS / "song.ogg", samples, RATE, compression_level=0.8)
