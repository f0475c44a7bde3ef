"""Renders the Bach that the sparse coding demo learns from, with its true notes.

Run `python -m training.harpsichord`. It needs what `training.demo_audio` needs. The music is the
first 14 bars of the two-part Invention BWV 772 and the first 10 of the three-part Fugue BWV 847,
written out from memory and without ornaments.
"""

from training.demo_audio import DEMOS, Piece, main

# Lengths are in semiquavers, and 1 where none is given.
UPPER = """
- C4 D4 E4 F4 D4 E4 C4 G4:2 C5:2 B4:2 C5:2  D5 G4 A4 B4 C5 A4 B4 G4 D5:2 G5:2 F5:2 G5:2
E5 A5 G5 F5 E5 G5 F5 A5 G5 F5 E5 D5 C5 E5 D5 F5  E5 D5 C5 B4 A4 C5 B4 D5 C5 B4 A4 G4 F#4 A4 G4 B4
A4:2 D4:2 C5:3 D5 B4 A4 G4 F#4 E4 G4 F#4 A4  G4 B4 A4 C5 B4 D5 C5 E5 D5 B4 D5 G5 B4:2 A4 G4
G4:2 -:7 G4 A4 B4 C5 A4 B4 G4  F#4:2 -:7 A4 B4 C5 D5 B4 C5 A4
B4:2 -:7 D5 C5 B4 A4 C5 B4 D5  C5:2 -:7 E5 D5 C5 B4 D5 C#5 E5
D5:2 C#5:2 D5:2 E5:2 F5:2 A4:2 B4:2 C#5:2  D5:2 F#4:2 G#4:2 A4:2 B4:2 C5:2 D5:5
E4 F#4 G#4 A4 F#4 G#4 E4 E5 D5 C5 E5 D5 C5 B4 D5  C5 A5 G#5 B5 A5 E5 F5 D5 G#4 F5 E5 D5 C5:2 B4 A4
A4:4 -:36
-:2 G5 F#5 G5:2 C5:2 Eb5:2 G5 F#5 G5:2 A5:2  D5:2 G5 F#5 G5:2 A5:2 C5 D5 Eb5:4 D5 C5
Bb4:2 Eb5 D5 Eb5:2 G4:2 Ab4:2 F5 Eb5 F5:2 A4:2  Bb4:2 G5 F5 G5:2 B4:2 C5:2 D5 Eb5 F5:6
Eb5 D5 C5 Bb4 Ab4 G4 F4:2 Ab5:2 G5:2 F5:2  Eb5:2 D5:2 Eb5:2 F5:2 B4:2 C5:2 D5:2 B4:2
C5:2 G5 F#5 G5:2 D5:2 Eb5:4 -:2 E5:2  F5:2 F5 E5 F5:2 C5:2 D5:4 -:2 D5:2  Eb5:4
"""
MIDDLE = """
-:232
-:2 C5 B4 C5:2 G4:2 Ab4:2 C5 B4 C5:2 D5:2  G4:2 C5 B4 C5:2 D5:2 F4 G4 Ab4:4 G4 F4
Eb4 C5 B4 A4 G4 F4 Eb4 D4 C4:2 Eb5:2 D5:2 C5:2  Bb4:2 A4:2 Bb4:2 C5:2 F#4:2 G4:2 A4:2 F#4:2
G4:4 - C4 D4 Eb4 F4 G4 Ab4:3 D4 Eb4 F4  G4 A4 Bb4:3 Eb4 F4 G4 Ab4 G4 F4 Eb4 D4:2 C5 B4
C5:4 -:6 F5:2 Eb5:2 D5:2  -:2 Ab4:2 G4:2 F4:2 G4:2 F4 Eb4 F4:2 D4:2
G4:4 -:2 B4:2 C5:2 C5 B4 C5:2 G4:2  Ab4:4 -:2 A4:2 Bb4:2 Bb4 A4 Bb4:2 F4:2  G4:4
"""
LOWER = """
-:9 C3 D3 E3 F3 D3 E3 C3  G3:2 G2:2 -:5 G3 A3 B3 C4 A3 B3 G3
C4:2 B3:2 C4:2 D4:2 E4:2 G3:2 A3:2 B3:2  C4:2 E3:2 F#3:2 G3:2 A3:2 B3:2 C4:5
D3 E3 F#3 G3 E3 F#3 D3 G3:2 B2:2 C3:2 D3:2  E3:2 F#3:2 G3:2 E3:2 B2:3 C3 D3:2 D2:2
- G2 A2 B2 C3 A2 B2 G2 D3:2 G3:2 F#3:2 G3:2  A3 D3 E3 F#3 G3 E3 F#3 D3 A3:2 D4:2 C4:2 D4:2
G3 G4 F4 E4 D4 F4 E4 G4 F4:2 E4:2 F4:2 D4:2  E4 A4 G4 F4 E4 G4 F4 A4 G4:2 F4:2 G4:2 E4:2
F4 Bb4 A4 G4 F4 A4 G4 Bb4 A4 G4 F4 E4 D4 F4 E4 G4  F4 E4 D4 C4 B3 D4 C4 E4 D4 C4 B3 A3 G#3 B3 A3 C4
B3:2 E3:2 D4:3 E4 C4 B3 A3 G3 F#3 A3 G#3 B3  A3 C4 B3 D4 C4 E4 D4 F4 E4:2 A3:2 E4:2 E3:2
A3:2 A2:2 -:100
-:2 C4 B3 C4:2 G3:2 Ab3:2 C4 B3 C4:2 D4:2  G3:2 C4 B3 C4:2 D4:2 F3 G3 Ab3:4 G3 F3
Eb3 C4 B3 A3 G3 F3 Eb3 D3 C3 D3 Eb3 D3 C3 Bb2 Ab2 G2
F2 Bb3 Ab3 G3 F3 Eb3 D3 C3 Bb2 C3 D3 C3 Bb2 Ab2 G2 F2  Eb2:4
"""


def timed(voice: str) -> str:
    """The voice with a length on every note."""
    return " ".join(word if ":" in word else f"{word}:1" for word in voice.split())


BACH = Piece(
    DEMOS / "harpsichord.ogg",
    program=6,
    vibrato=0,
    beat=0.2,
    voices={90: timed(UPPER), 89: timed(MIDDLE), 88: timed(LOWER)},
)

if __name__ == "__main__":
    main([BACH])
