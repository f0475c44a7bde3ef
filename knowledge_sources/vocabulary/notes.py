"""From what each witness heard, through candidates, cases and testimony, to notes."""

from typing import Any

import numpy as np

from blackboard import Bulk, Hypothesis, Span, hypothesis
from knowledge_sources.units import FPS, KEYS, LOWEST_KEY, Floats, note_name
from knowledge_sources.vocabulary.tiles import Hearing, when

ONSET_STEP = 0.2
"""The seconds that one row of an `OnsetMap` covers."""


@hypothesis
class Salience(Hearing):
    """The network's onset, sustain and offset probability for each key."""


@hypothesis
class Activations(Hearing):
    """PLCA's strength, attack probability and cents for each key."""


@hypothesis
class Melody(Hearing):
    """The pitch, clarity and level of a single voice."""


@hypothesis
class Forecast(Hearing):
    """Each key's chance of starting, going by the notes before and by the notes after."""

    def __str__(self) -> str:
        return f"what the notes around make likely, {when(self)}"


@hypothesis
class OwnTemplates(Hypothesis):
    """A spectrum for each key, shaped (keys, bands), learned from this recording's sure notes."""

    notes: int
    spectra: Bulk

    def __str__(self) -> str:
        return f"templates learned from {self.notes} sure notes"


@hypothesis
class Doubt(Span):
    """How unsure the learned witness is of a tile. A note at even odds adds 1, a sure one 0."""

    amount: float

    def __str__(self) -> str:
        return f"doubt of {self.amount:.1f}, {when(self)}"


@hypothesis
class PitchMap(Span):
    """How strongly one witness hears each key in each frame: 0 to 255, shaped (frames, keys)."""

    witness: str
    strength: np.ndarray

    @property
    def values(self) -> Floats:
        """`strength`, from 0 to 1."""
        return self.strength.astype(np.float32) / np.float32(255)

    def probe(self, at: float | None, **values: Any) -> str | None:
        pitch = values.get("pitch")
        if at is None or not isinstance(pitch, int) or not 0 <= pitch - LOWEST_KEY < KEYS:
            return None
        frame = min(round((at - self.start) * FPS), len(self.strength) - 1)
        heard = self.values[frame, pitch - LOWEST_KEY]
        return f"{self.witness} hears {note_name(pitch)} here at {heard:.2f} of 1"

    def __str__(self) -> str:
        return f"{self.witness}'s pitch map, {when(self)}"


@hypothesis
class OnsetMap(Span):
    """Each key's highest onset probability in each `ONSET_STEP`, shaped (steps, keys)."""

    hundredths: np.ndarray

    def __str__(self) -> str:
        return f"salience's onset map, {when(self)}"


@hypothesis(index=["pitch"])
class Candidate(Span):
    """A note that one witness proposes."""

    pitch: int
    witness: str = ""

    def __str__(self) -> str:
        return f"candidate {note_name(self.pitch)}, {when(self)}"


@hypothesis
class Held(Span):
    """A pitch that a witness hears sounding on from before the start of a tile."""

    pitch: int
    witness: str

    def __str__(self) -> str:
        return f"{note_name(self.pitch)} still sounding, {when(self)}"


@hypothesis
class Tie(Span):
    """A pitch held from the start of one tile to its true end, however many tiles later."""

    pitch: int
    witness: str

    def __str__(self) -> str:
        return f"{note_name(self.pitch)} held over, {when(self)}"


@hypothesis(index=["pitch"])
class Case(Span):
    """One possible note, merged from candidates, for witnesses to testify about.

    `witness` names the one whose times it takes.
    """

    pitch: int
    witness: str

    def __str__(self) -> str:
        return f"the case for {note_name(self.pitch)}, {when(self)}"


@hypothesis
class Testimony(Span):
    """What a witness measured about the case with the same times and pitch.

    `measures` names the `values`, separated by spaces. The judge has a fitted weight for each
    measure that it knows, and takes one named `log_odds` at its word.
    """

    pitch: int
    witness: str
    measures: str
    values: np.ndarray

    def __str__(self) -> str:
        named = zip(self.measures.split(), self.values.tolist(), strict=True)
        return f"{self.witness} measured " + ", ".join(f"{n} {value:.2f}" for n, value in named)


@hypothesis(index=["pitch"])
class Note(Span):
    """A note. `cents` is its distance from `pitch` at A = 440 Hz; `velocity` is 1 to 127."""

    pitch: int
    velocity: int
    cents: float

    def __str__(self) -> str:
        return f"note {note_name(self.pitch)}, {when(self)}"


@hypothesis
class Bend(Span):
    """A note's `cents` from its `pitch` in each frame, as far as one tile holds the note."""

    pitch: int
    cents: np.ndarray

    def __str__(self) -> str:
        reach = f"{self.cents.min():+d} to {self.cents.max():+d} cents"
        return f"{note_name(self.pitch)} bending from {reach}, {when(self)}"
