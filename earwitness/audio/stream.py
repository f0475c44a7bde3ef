"""What files and arrays share: the limits, the repair of bad samples, and resampling."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

import numpy as np
import soxr

from earwitness.errors import AudioError
from knowledge_sources.units import RATE, Floats

MOST_HOURS = 12
MOST_CHANNELS = 64
LOWEST_RATE, HIGHEST_RATE = 4_000, 768_000
BLOCK = 2**15
"""Samples handled at a time, before resampling."""
_LOUDEST = 1e12  # Far above any real scale, and still safe to square in float32.


class Audio(ABC):
    """A recording to stream. `seconds` is its expected length, or 0 if that is not known.

    Reading it fills `damage` with what was wrong, each as the end of a sentence.
    """

    output_rate = RATE
    """The sample rate of its blocks."""
    most_hours = MOST_HOURS

    def __init__(self, name: str) -> None:
        self.name, self.seconds = name, 0.0
        self.damage: set[str] = set()

    @abstractmethod
    def blocks(self) -> Iterator[Floats]:
        """The samples as float32, shaped (samples, channels), at `output_rate`."""

    @abstractmethod
    def identity(self) -> dict[str, Any]:
        """The `path` and the `hash` that a board records."""

    def refuse(self, cause: str) -> NoReturn:
        """Give up on this recording."""
        raise AudioError(f"{self.name}: {cause}")

    def check_length(self, seconds: float) -> None:
        """Refuse a recording that is too long."""
        if seconds > self.most_hours * 3600:
            self.refuse(f"it is longer than the limit of {self.most_hours} hours")

    def check_layout(self, rate: float, channels: int) -> None:
        """Refuse a sample rate or a number of channels that is past the limits."""
        if not LOWEST_RATE <= rate <= HIGHEST_RATE:
            self.refuse(f"its rate of {rate} Hz is outside {LOWEST_RATE} to {HIGHEST_RATE} Hz")
        if not 1 <= channels <= MOST_CHANNELS:
            self.refuse(f"it has {channels} channels, and the limit is 1 to {MOST_CHANNELS}")

    def resampled(self, blocks: Iterable[Floats], rate: float, channels: int) -> Iterator[Floats]:
        """Blocks at `rate` at `output_rate`, with silence for samples that are not numbers."""
        self.check_layout(rate, channels)
        resampler = soxr.ResampleStream(rate, self.output_rate, channels)
        for block in blocks:
            if not (sound := np.abs(block) < _LOUDEST).all():
                self.damage.add("some samples are not finite numbers, and were silenced")
                block = np.where(sound, block, 0)
            yield resampler.resample_chunk(np.ascontiguousarray(block, np.float32))
        yield resampler.resample_chunk(np.empty((0, channels), np.float32), last=True)
