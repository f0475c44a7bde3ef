"""Pitch classes, chords and keys."""

from blackboard import Bulk, Span, hypothesis
from knowledge_sources.units import class_name
from knowledge_sources.vocabulary.tiles import when


@hypothesis
class Chroma(Span):
    """A tile's pitch classes, where 0 is C, as arrays shaped (frames, rows, 12).

    `strength` has a row for each register, and `learned` one for each channel of a network.
    """

    strength: Bulk
    learned: Bulk

    def __str__(self) -> str:
        return f"pitch classes by register, {when(self)}"


@hypothesis
class Sonority(Span):
    """A stretch of one harmony, as the chord network hears it.

    `heard` names its strongest pitch classes. `labels` are its likeliest chords, best first, and
    `shares` their probabilities.
    """

    heard: str
    labels: tuple[str, ...]
    shares: tuple[float, ...]

    def __str__(self) -> str:
        readings = zip(self.labels, self.shares, strict=True)
        named = ", ".join(f"{label} {share:.2f}" for label, share in readings)
        return f"mostly {self.heard}, {when(self)}, read as {named}"


@hypothesis(rivals=[])
class Chord(Span):
    """A chord, with a label in Harte's syntax such as `Eb:min7/b3`. No chord is a gap."""

    label: str

    def __str__(self) -> str:
        return f"chord {self.label}, {when(self)}"


@hypothesis
class Key(Span):
    """A key. `tonic` is a pitch class, where 0 is C, and `mode` is "major" or "minor"."""

    tonic: int
    mode: str

    @property
    def label(self) -> str:
        """The key as musicians and mir_eval write it: `F# minor`."""
        return f"{class_name(self.tonic)} {self.mode}"

    @property
    def fifths(self) -> int:
        """The sharps in its signature, or less than 0 for flats."""
        minor = self.mode == "minor"
        return (7 * (self.tonic + 3 * minor) + 5 + minor) % 12 - 5 - minor

    def __str__(self) -> str:
        return f"key of {self.label}, {when(self)}"


@hypothesis
class Expectation(Span):
    """A pitch class, where 0 is C, that should sound here in some octave but was not heard."""

    pitch_class: int

    def __str__(self) -> str:
        return f"{class_name(self.pitch_class)} expected, {when(self)}"
