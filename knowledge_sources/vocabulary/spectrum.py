"""The recording, its spectra, and the onsets and partials in them."""

import numpy as np

from blackboard import Bulk, Hypothesis, Span, hypothesis
from knowledge_sources.units import FPS
from knowledge_sources.vocabulary.tiles import CONTEXT, Framed, when


@hypothesis
class Recording(Span):
    """One tile of the input, resampled. `samples` is float32, shaped (samples, channels)."""

    samples: Bulk

    def __str__(self) -> str:
        return f"the recording, {when(self)}"


@hypothesis
class Downmix(Hypothesis):
    """The weight of each channel in the one that is analysed, at the standard level."""

    weights: tuple[float, ...]

    def __str__(self) -> str:
        return f"channels mixed with weights {', '.join(f'{w:.3g}' for w in self.weights)}"


@hypothesis
class Tuning(Hypothesis):
    """How far the recording is from A = 440 Hz."""

    cents: float

    def __str__(self) -> str:
        return f"tuned to A = {440 * 2 ** (self.cents / 1200):.1f} Hz"


@hypothesis
class Spectrum(Framed):
    """A tile's magnitudes through three windows, shaped (frames, bins), with context around it."""

    long: Bulk
    medium: Bulk
    short: Bulk

    @property
    def own(self) -> slice:
        """The frames that belong to the tile itself."""
        return slice(round(CONTEXT * FPS), self.long.shape[0] - round(CONTEXT * FPS))

    def __str__(self) -> str:
        return f"spectrum, {when(self)}"


@hypothesis
class Novelty(Span):
    """How much new sound each frame brings, in low, middle and high bands: (frames, 3)."""

    flux: np.ndarray

    def __str__(self) -> str:
        return f"spectral flux, {when(self)}"


@hypothesis
class Onset(Span):
    """An instant at which something new begins to sound."""

    strength: float

    def __str__(self) -> str:
        return f"onset at {self.start:.2f} s"


@hypothesis(index=["hz"])
class Partial(Span):
    """A spectral peak followed from birth to death. `level` is decibels from the standard level.

    One that is `carried` was born before `start`, and is followed on from the tile before.
    """

    hz: float
    level: float
    carried: bool = False

    def __str__(self) -> str:
        return f"partial at {self.hz:.1f} Hz, {self.level:z.0f} dB, {when(self)}"


@hypothesis
class Tracks(Framed):
    """The frame-by-frame path of a tile's partials.

    `points` has a row for each peak: its partial's row in `partials`, frame, hertz and amplitude.
    `partials` holds the partials' keys.
    """

    points: Bulk
    partials: Bulk

    def __str__(self) -> str:
        return f"peak tracks, {when(self)}"


@hypothesis
class HarmonicGroup(Span):
    """Partials that fit one harmonic series, stretched by a string's `stiffness`."""

    hz: float
    stiffness: float

    def __str__(self) -> str:
        return f"harmonic series on {self.hz:.1f} Hz, {when(self)}"
