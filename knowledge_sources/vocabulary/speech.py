"""Speech and music, and how a recording is divided between them."""

import numpy as np

from blackboard import Bulk, Hypothesis, Span, hypothesis
from knowledge_sources.vocabulary.tiles import when


@hypothesis
class Speaker(Hypothesis):
    """A voice as a scaled HMM: `templates` of power, (bins, states), and their `transitions`."""

    name: str
    templates: np.ndarray
    transitions: np.ndarray

    def __str__(self) -> str:
        return f"the voice of {self.name}, as {len(self.transitions)} spectra"


@hypothesis
class SpeechHint(Span):
    """The network's log-odds of speech against music in each cell of a tile's `power`.

    Both are shaped (bins, frames). `share` is how much of the whole that makes speech.
    """

    share: float
    power: Bulk
    odds: Bulk

    def __str__(self) -> str:
        return f"the network hears {self.share:.0%} speech, {when(self)}"


@hypothesis
class SpeechFit(Span):
    """The same odds, from a `Speaker` and music of so many `spectra`, fitted together."""

    share: float
    spectra: int
    odds: Bulk

    def __str__(self) -> str:
        models = f"a voice and {self.spectra} spectra of music"
        return f"{models}, fitted together, find {self.share:.0%} speech, {when(self)}"


@hypothesis
class Speech(Span):
    """Someone talks in a tile, and makes this `share` of its power."""

    share: float

    @property
    def label(self) -> str:
        """For the viewer's lane."""
        return f"{self.share:.0%} of the sound"

    def __str__(self) -> str:
        return f"speech, {when(self)}, as {self.label}"


@hypothesis
class Music(Span):
    """Music plays in a tile, and makes this `share` of its power."""

    share: float

    @property
    def label(self) -> str:
        """For the viewer's lane."""
        return f"{self.share:.0%} of the sound"

    def __str__(self) -> str:
        return f"music, {when(self)}, as {self.label}"


@hypothesis
class SpeechMask(Span):
    """How much of each cell goes to speech, (bins, frames). The rest goes to music."""

    mask: Bulk

    def __str__(self) -> str:
        return f"the division into speech and music, {when(self)}"


@hypothesis
class SpeechStem(Hypothesis):
    """All of a recording's speech, or its music, which is in so many `seconds` of its tiles."""

    sound: str
    seconds: float

    def __str__(self) -> str:
        heard = f", heard in passages of {self.seconds:.1f} s in all" if self.seconds else ""
        return f"the {self.sound}{heard}"
