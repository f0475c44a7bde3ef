"""Beats, metre and drums."""

from blackboard import Bulk, Span, hypothesis
from knowledge_sources.vocabulary.tiles import Hearing, when


@hypothesis
class Accents(Span):
    """A tile's attacks and loudness in bands, shaped (frames, measures)."""

    measures: Bulk

    def __str__(self) -> str:
        return f"attacks and loudness by band, {when(self)}"


@hypothesis
class Beat(Span):
    """An instant on the pulse. `number` counts from 1, the downbeat, within its bar."""

    number: int

    def __str__(self) -> str:
        return f"beat {self.number} at {self.start:.2f} s"


@hypothesis
class Metre(Span):
    """A stretch with one number of `beats` in a bar. `tempo` is its median, in beats a minute."""

    beats: int
    tempo: float

    def __str__(self) -> str:
        return f"{self.beats} beats in a bar at {self.tempo:.0f} a minute, {when(self)}"


@hypothesis
class Kit(Hearing):
    """The log-odds that the kick, the snare and the hi-hat are struck."""

    def __str__(self) -> str:
        return f"what the drum network heard, {when(self)}"


@hypothesis
class Stroke(Span):
    """An instant at which a `drum` is struck: "kick", "snare" or "hi-hat"."""

    drum: str

    def __str__(self) -> str:
        return f"{self.drum} at {self.start:.2f} s"
