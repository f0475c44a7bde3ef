"""The chords that can be named, and their labels in Harte's syntax."""

from typing import NamedTuple

from knowledge_sources.units import class_name, parse_pitch

INTERVALS = {
    "maj": (0, 4, 7),
    "7": (0, 4, 7, 10),
    "maj7": (0, 4, 7, 11),
    "min": (0, 3, 7),
    "min7": (0, 3, 7, 10),
    "dim": (0, 3, 6),
    "dim7": (0, 3, 6, 9),
    "hdim7": (0, 3, 6, 10),
    "sus2": (0, 2, 7),
    "sus4": (0, 5, 7),
    "aug": (0, 4, 8),
}
"""Each quality's semitones above the root. Qualities built on one triad are neighbours."""
QUALITIES = tuple(INTERVALS)
DEGREES = ("1", "b2", "2", "b3", "3", "4", "b5", "5", "#5", "bb7", "b7", "7")


class Symbol(NamedTuple):
    """A chord: its root's pitch class, its quality, and its bass in semitones above the root."""

    root: int
    quality: str
    bass: int = 0

    @property
    def pitch_classes(self) -> tuple[int, ...]:
        """The chord's notes, root first, where 0 is C."""
        return tuple((self.root + step) % 12 for step in INTERVALS[self.quality])

    @property
    def label(self) -> str:
        """The Harte label, such as `Eb:min7/b3`."""
        inversion = f"/{DEGREES[self.bass]}" if self.bass else ""
        return f"{class_name(self.root)}:{self.quality}{inversion}"

    @classmethod
    def parse(cls, label: str) -> "Symbol":
        """The chord that has this `label`."""
        root, _, rest = label.partition(":")
        quality, _, degree = rest.partition("/")
        return cls(parse_pitch(f"{root}4") % 12, quality, DEGREES.index(degree or "1"))
