"""Who plays each note, and the pedal."""

import numpy as np

from blackboard import Hypothesis, Span, hypothesis
from knowledge_sources.units import note_name
from knowledge_sources.vocabulary.tiles import when


@hypothesis
class Timbres(Span):
    """What was heard of the sound of each note that starts in a tile.

    `notes` has rows of start, end and pitch, with times from the tile's start. `sounds` has rows
    of position, timbre, and the probabilities of each family and each learned instrument.
    """

    notes: np.ndarray
    sounds: np.ndarray

    def __str__(self) -> str:
        return f"the timbres of {len(self.notes)} notes, {when(self)}"


@hypothesis
class Instrument(Hypothesis):
    """An instrument learned from a user's recordings.

    `levels` has a row for each of the `pitches`: its harmonics, in nepers from the strongest.
    """

    name: str
    family: str
    pitches: np.ndarray
    levels: np.ndarray

    def __str__(self) -> str:
        return f"{self.name}, as learned on {len(self.pitches)} pitches"


@hypothesis
class Part(Hypothesis):
    """One player. `name` is unique in the recording, and `number` counts from 0, the highest.

    `program` is General MIDI's, from 0. A `line` sounds one note at a time. It has a `share` of the
    notes, whose pitches have a mean `register` and a `spread`, and whose mean `sound` is as in
    `Timbres`. `instrument` names the learned one that it is, if any.
    """

    name: str
    number: int
    family: str
    program: int
    instrument: str
    line: bool
    share: float
    register: float
    spread: float
    sound: np.ndarray

    def __str__(self) -> str:
        plays = "a single line" if self.line else "playing freely"
        return f"part {self.name}, {plays} around {note_name(round(self.register))}"


@hypothesis
class Membership(Span):
    """The note with these times and this pitch belongs to a `part`, rather than to its `rival`."""

    pitch: int
    part: str
    rival: str

    def __str__(self) -> str:
        return f"{note_name(self.pitch)} is in {self.part}, {when(self)}"


@hypothesis
class Pedal(Span):
    """A stretch in which a `part`'s sustain pedal is down."""

    part: str

    def __str__(self) -> str:
        return f"{self.part}'s sustain pedal down, {when(self)}"
