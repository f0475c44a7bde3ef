"""What is learned blindly from one recording."""

import numpy as np

from blackboard import Bulk, Hypothesis, Span, hypothesis
from knowledge_sources.units import note_name
from knowledge_sources.vocabulary.tiles import Framed, when


@hypothesis
class SlidingSpectrum(Hypothesis):
    """One `spectrum` for every note, as on middle C. `harmonics` has its first few, in decibels."""

    harmonics: tuple[float, ...]
    spectrum: Bulk

    def __str__(self) -> str:
        levels = ", ".join(f"{level:z.0f}" for level in self.harmonics)
        return f"one spectrum for every note, whose first harmonics are at {levels} dB"


@hypothesis
class CauseSpectra(Hypothesis):
    """The multiple-cause model's (bands, causes) `spectra`, and their (keys, causes) `content`.

    `pitches` are those that lead one or more of them.
    """

    pitches: tuple[int, ...]
    spectra: Bulk
    content: Bulk

    def __str__(self) -> str:
        notes = " ".join(map(note_name, self.pitches))
        return f"{self.spectra.shape[1]} recurring sounds, among them the notes {notes}"


@hypothesis
class SparseSpectra(Hypothesis):
    """What sparse coding learned, as in `CauseSpectra`, with its prior's `weight` and `knee`."""

    pitches: tuple[int, ...]
    spectra: Bulk
    content: Bulk
    weight: float
    knee: float

    def __str__(self) -> str:
        notes = " ".join(map(note_name, self.pitches))
        return f"{self.spectra.shape[1]} spectra that sound few at a time, among them {notes}"


@hypothesis
class ComponentRoll(Framed):
    """How strongly the `components` that a tile was taken into sound each key: (keys, frames)."""

    components: int
    pitches: tuple[int, ...]
    roll: Bulk

    def __str__(self) -> str:
        notes = " ".join(map(note_name, self.pitches))
        return f"{self.components} components, among them {notes}, {when(self)}"


@hypothesis
class Patch(Hypothesis):
    """A short sound that keeps coming back. Its `shape` is (bands, frames), and sums to one.

    `number` counts from 1, the commonest.
    """

    number: int
    seconds: float
    lowest_hz: int
    highest_hz: int
    shape: np.ndarray

    def __str__(self) -> str:
        reach = f"mostly from {self.lowest_hz} to {self.highest_hz} Hz"
        return f"patch {self.number}, a recurring sound of up to {self.seconds:g} s, {reach}"


@hypothesis
class Occurrence(Span):
    """The `patch` with that number sounds here, `semitones` higher. `likeness` is a correlation."""

    patch: int
    semitones: int
    likeness: float

    def __str__(self) -> str:
        moved = f", moved {self.semitones:+} semitones" * bool(self.semitones)
        return f"patch {self.patch}{moved}, {self.likeness:.0%} alike, {when(self)}"
