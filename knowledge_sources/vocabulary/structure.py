"""Bars, what repeats in each layer, and sections."""

import numpy as np

from blackboard import Bulk, Hypothesis, Span, hypothesis
from knowledge_sources.vocabulary.tiles import Hearing, when


@hypothesis
class Bar(Span):
    """One bar of so many `beats`. `number` counts from 1, and bars leave no gaps."""

    number: int
    beats: int

    def __str__(self) -> str:
        return f"bar {self.number}, {when(self)}"


@hypothesis
class Strand(Span):
    """One stream of the music, bar by bar. `roll` is shaped (bars, steps, rows), and 0 is silent.

    `heard` says in words what it is, and `role` is the name that it offers its layer. The rows of
    a `pitched` one are semitones. An `exact` one was read from a score, and a `solo` plays one
    note at a time. `tolerance` is how far its repeats may differ, as a share of how far its bars
    usually do. Under the share `leak` of its full strength, it is only other players leaking in.
    """

    name: str
    role: str
    heard: str
    pitched: bool
    exact: bool
    roll: Bulk
    solo: bool = False
    tolerance: float = 0.35
    leak: float = 0.1

    def __str__(self) -> str:
        return self.heard


@hypothesis
class Side(Hearing):
    """Each semitone's amplitude in what is `left`, `centre` or `right`, or in the `whole` mix."""

    def __str__(self) -> str:
        return f"the {self.witness} of the stereo field, {when(self)}"


@hypothesis
class Track(Span):
    """One track of a MIDI file. `notes` has rows of start, end and pitch."""

    name: str
    number: int
    drums: bool
    notes: np.ndarray

    def __str__(self) -> str:
        return f"the file's {self.name} track, of {len(self.notes)} notes"


@hypothesis
class WrittenBars(Span):
    """The bars that a MIDI file's tempos and time signatures imply: `edges`, and their `beats`."""

    edges: np.ndarray
    beats: np.ndarray

    def __str__(self) -> str:
        return "the file's tempos and time signatures"


@hypothesis
class Layer(Hypothesis):
    """One row of the structure: the `strands`, by name, that are one instrument or group.

    `name` is unique in the recording, and `number` counts from 0, the top row.
    """

    name: str
    number: int
    strands: tuple[str, ...]

    def __str__(self) -> str:
        return f"the {self.name} layer"


@hypothesis
class Resemblance(Hypothesis):
    """How a `layer`'s bars compare, in hundredths, shaped (bars, bars).

    Above the diagonal is their likeness. Below is their distance, which counts the whole band too.
    Bars repeat if that is within `tolerance`.
    """

    layer: str
    tolerance: float
    hundredths: np.ndarray

    def __str__(self) -> str:
        return f"the comparison of every two bars of {self.layer}"


@hypothesis
class Repeat(Span):
    """In this `bar`, a `layer` plays what it plays in the bar numbered `model`, `semitones` higher.

    `likeness`, from 0 to 1, is how much of the two bars coincides. `shared` names the main notes
    or drums that they have in common, in order.
    """

    layer: str
    bar: int
    model: int
    semitones: int
    likeness: float
    shared: str = ""

    def __str__(self) -> str:
        size = abs(self.semitones)
        moved = f", {size} semitone{'s' * (size != 1)} {'up' if self.semitones > 0 else 'down'}"
        return (
            f"{self.layer}: bar {self.bar} repeats bar {self.model}{moved * bool(size)}"
            f" ({self.likeness:.0%} alike{self.shared and ': '}{self.shared})"
        )


@hypothesis
class Motif(Span):
    """What a `layer` plays in one `bar`: the motif with that `letter`, `semitones` higher."""

    layer: str
    bar: int
    letter: str
    semitones: int

    @property
    def label(self) -> str:
        """`c`, or `c+2` if it is transposed. Bars that sound the same have the same label."""
        return f"{self.letter}{self.semitones:+}" if self.semitones else self.letter

    def __str__(self) -> str:
        return f"{self.layer} plays {self.label} in bar {self.bar}, {when(self)}"


@hypothesis
class Rest(Span):
    """A `layer` is silent from bar `first` to bar `last`."""

    layer: str
    first: int
    last: int

    def __str__(self) -> str:
        bars = f"bars {self.first} to {self.last}" if self.last > self.first else f"bar {self.last}"
        return f"{self.layer} is silent in {bars}, {when(self)}"


@hypothesis
class Pattern(Span):
    """One playing of bars whose `labels` always follow one another, from bar `first` on.

    `number` counts a layer's recurring patterns from 0, and all playings of one share it.
    """

    layer: str
    number: int
    first: int
    labels: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.layer} plays {' '.join(self.labels)} from bar {self.first}, {when(self)}"


@hypothesis
class Section(Span):
    """A section of the whole piece. Those with one `label` are the same music.

    If it has come before, its layers agree by `likeness` with the section from the bar `model`.
    """

    label: str
    model: int = 0
    likeness: float = 0.0

    def __str__(self) -> str:
        like = f", {self.likeness:.0%} like the one from bar {self.model}" * bool(self.model)
        return f"section {self.label}, {when(self)}{like}"
