"""A person's corrections, and what they taught."""

import numpy as np

from blackboard import Hypothesis, Span, hypothesis
from knowledge_sources.units import note_name
from knowledge_sources.vocabulary.tiles import when


@hypothesis
class Ruling(Span):
    """A person's word that a note was `played` or was not. The highest `number` decides."""

    pitch: int
    played: bool
    number: int

    def __str__(self) -> str:
        verdict = "was played" if self.played else "was not played"
        return f"correction {self.number}: {note_name(self.pitch)} {verdict}, {when(self)}"


@hypothesis
class Lesson(Hypothesis):
    """What corrections taught the judge: the corrected cases, and a weight for likeness to each.

    `scales` has each of the `measures`' mean and spread. `review` says what was checked.
    """

    measures: str
    scales: np.ndarray
    examples: np.ndarray
    pitches: np.ndarray
    weights: np.ndarray
    review: tuple[float, ...]

    def __str__(self) -> str:
        return f"what {len(self.weights)} corrected notes taught the judge"


@hypothesis
class Relabelling(Span):
    """A person's word on which chord sounds. The highest `number` decides."""

    label: str
    number: int

    def __str__(self) -> str:
        return f"correction {self.number}: the chord is {self.label}, {when(self)}"


@hypothesis
class Placing(Span):
    """A person's word on which `part` a note is in. The highest `number` decides."""

    pitch: int
    part: str
    number: int

    def __str__(self) -> str:
        return f"correction {self.number}: {note_name(self.pitch)} is in {self.part}, {when(self)}"
