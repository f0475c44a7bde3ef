"""Bars that were measured to repeat, and what they lead one to expect."""

from blackboard import Bulk, Span, hypothesis
from knowledge_sources.units import note_name
from knowledge_sources.vocabulary.tiles import when


@hypothesis
class ChannelChroma(Span):
    """A tile's pitch classes in six blindly separated channels, shaped (frames, 6, 12)."""

    strength: Bulk

    def __str__(self) -> str:
        return f"pitch classes at the left, centre and right, {when(self)}"


@hypothesis
class Echo(Span):
    """This `bar` was measured to repeat an `other`, in `what`: a register's notes, or the harmony.

    The other lasts from `other_start` to `other_end`, and sounds `semitones` higher.
    """

    what: str
    bar: int
    other: int
    other_start: float
    other_end: float
    semitones: int
    likeness: float

    def __str__(self) -> str:
        moved = f", transposed by {-self.semitones:+}" * bool(self.semitones)
        return (
            f"bar {self.bar} repeats the {self.what} of bar {self.other},"
            f" at {self.other_start:.2f} s{moved} ({self.likeness:.0%} alike)"
        )


@hypothesis
class ExpectedNote(Span):
    """A note that is in doubt or missing, and was `heard` in so many of its bar's `repeats`."""

    pitch: int
    heard: int
    repeats: int

    def __str__(self) -> str:
        found = f"it is in {self.heard} of its bar's {self.repeats} repeats"
        return f"{note_name(self.pitch)} expected, {when(self)}: {found}"


@hypothesis
class ExpectedChord(Span):
    """The harmony is in doubt, and its bars' repeats mostly have the chord with this `label`."""

    label: str

    def __str__(self) -> str:
        return f"{self.label} expected from the repeats, {when(self)}"


@hypothesis
class EchoedHarmony(Span):
    """What the chord network hears in the `bars` that repeat a stretch, where `label` leads.

    `shares` is (frames, chords). Each row sums to how much the repeats count beside the frame.
    """

    bars: tuple[int, ...]
    label: str
    shares: Bulk

    def __str__(self) -> str:
        where = f"bar{'s' * (len(self.bars) > 1)} {', '.join(map(str, self.bars))}"
        return f"mostly {self.label} where {when(self)} is repeated, in {where}"
