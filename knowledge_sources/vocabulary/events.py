"""Sound events of learned classes."""

import numpy as np

from blackboard import Bulk, Hypothesis, Span, hypothesis
from knowledge_sources.vocabulary.tiles import when


@hypothesis
class WideRecording(Span):
    """One tile of the input at twice a `Recording`'s rate, shaped (samples, channels)."""

    samples: Bulk

    def __str__(self) -> str:
        return f"the recording up to 16 kHz, {when(self)}"


@hypothesis
class SoundClass(Hypothesis):
    """A kind of sound event, learned from `examples` that typically last `seconds`."""

    label: str
    examples: int
    seconds: float

    def __str__(self) -> str:
        count = f"{self.examples} example{'s' * (self.examples != 1)}"
        return f"{self.label}, as learned from {count} of about {self.seconds:.2f} s"


@hypothesis
class ErbSpectrogram(Span):
    """A tile's power in auditory bands, shaped (frames, bands)."""

    power: Bulk

    def __str__(self) -> str:
        return f"ERB spectrogram, {when(self)}"


@hypothesis
class Background(Span):
    """The steady power in each band of a tile's `ErbSpectrogram`."""

    power: Bulk

    def __str__(self) -> str:
        return f"the steady background, {when(self)}"


@hypothesis
class TemplateFit(Span):
    """Each class's strength, and its exemplars' and states' shares. Steps are the last axis."""

    strength: Bulk
    exemplars: Bulk
    states: Bulk

    def __str__(self) -> str:
        return f"how the event templates explain the sound, {when(self)}"


@hypothesis
class SoundStates(Span):
    """The event network's chance of each state, shaped (classes, states, steps)."""

    chances: Bulk

    def __str__(self) -> str:
        return f"the event network's sound states, {when(self)}"


@hypothesis
class EventRoll(Span):
    """Each of the `labels`' highest probability in each `step` of seconds: (labels, steps)."""

    labels: tuple[str, ...]
    step: float
    hundredths: np.ndarray

    def __str__(self) -> str:
        return f"each sound's probability, {when(self)}"


@hypothesis
class EventCandidate(Span):
    """The part of a possible event that is in one tile. One that is `carried` began earlier.

    `exemplar` names the example that it is most like, and `values` are what was measured.
    """

    label: str
    carried: bool
    exemplar: str
    values: np.ndarray

    def __str__(self) -> str:
        return f"candidate {self.label}, {when(self)}, most like {self.exemplar}"


@hypothesis
class Event(Span):
    """A sound of a learned class."""

    label: str

    def __str__(self) -> str:
        return f"event {self.label}, {when(self)}"
