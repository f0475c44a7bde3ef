"""Audio at the rate at which events are heard."""

import copy
import gc
from collections.abc import Iterator

import numpy as np

from blackboard import Bulk
from earwitness.audio.stream import Audio
from knowledge_sources.events.erb import WIDE_RATE
from knowledge_sources.spectrum.downmix import channel_weights
from knowledge_sources.spectrum.recording import tiled
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import WideRecording


def _tiled(audio: Audio) -> Iterator[tuple[float, float, Floats]]:
    wide = copy.copy(audio)  # It shares the original's record of damage.
    wide.output_rate = WIDE_RATE
    return tiled(wide.blocks(), WIDE_RATE)


def wide_tiles(audio: Audio) -> Iterator[WideRecording]:
    """The premises from which events are found."""
    return (WideRecording(start, end, Bulk(samples)) for start, end, samples in _tiled(audio))


def wide_samples(audio: Audio) -> Floats:
    """A whole recording in one channel, at the standard level. Silence is refused."""
    pieces = [samples for _, _, samples in _tiled(audio)]
    gc.collect(0)  # PyAV's converter is a cycle that holds buffers, and examples come in hundreds.
    if not pieces or (weights := channel_weights(pieces)) is None:
        audio.refuse("it is silent")
    return np.concatenate([pieces.pop(0) @ weights.astype(np.float32) for _ in range(len(pieces))])
