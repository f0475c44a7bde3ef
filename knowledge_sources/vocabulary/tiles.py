"""The tiles that a recording is cut into, and the types that every subject builds on."""

import numpy as np

from blackboard import Bulk, Span, hypothesis
from knowledge_sources.units import FPS, Bools, Floats, Ints

TILE = 10.0
"""The seconds that one firing covers."""
CONTEXT = 1.0
"""The seconds on each side of its tile that a `Spectrum` also holds."""


def when(span: Span) -> str:
    """A span's times, as every hypothesis prints them."""
    return f"{span.start:.2f} to {span.end:.2f} s"


class Framed(Span):
    """A tile whose arrays begin `CONTEXT` before it and end `CONTEXT` after it."""

    @property
    def origin(self) -> float:
        """The time of the arrays' first frame."""
        return self.start - CONTEXT

    def frame(self, times: Floats) -> Ints:
        """The arrays' frame nearest to each time."""
        return np.rint((times - self.origin) * FPS).astype(int)

    def place(self, seconds: Floats) -> tuple[Floats, Bools]:
        """Seconds into the arrays as times, to the millisecond, and whether the tile owns each."""
        times = np.round(seconds + self.origin, 3)
        # A window hears a sound at the very start of the recording a little before it.
        times = np.where((times < 0) & (times > -0.15), 0.0, times)
        return times, (self.start <= times) & (times < self.end)


@hypothesis
class Hearing(Framed):
    """All that one witness worked out for a tile. Frames are the last axis of `curves`."""

    witness: str
    curves: Bulk

    def __str__(self) -> str:
        return f"what {self.witness} heard, {when(self)}"
