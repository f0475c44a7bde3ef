"""Audio at the rate at which events are heard."""

import copy
from collections.abc import Iterator

import numpy as np

from blackboard import Bulk
from earwitness.audio.stream import Audio
from knowledge_sources.events.erb import WIDE_RATE
from knowledge_sources.spectrum.downmix import channel_weights
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import TILE, WideRecording

_TILE_SAMPLES = round(TILE * WIDE_RATE)


def _pieces(audio: Audio) -> Iterator[Floats]:
    """The samples of each tile."""
    wide = copy.copy(audio)  # It shares the original's record of damage.
    wide.output_rate = WIDE_RATE
    held: list[Floats] = []
    for block in wide.blocks():
        held.append(block)
        while sum(map(len, held)) >= _TILE_SAMPLES:
            joined = np.concatenate(held)
            yield joined[:_TILE_SAMPLES].copy()
            held = [joined[_TILE_SAMPLES:]]
    if any(map(len, held)):
        yield np.concatenate(held)


def wide_tiles(audio: Audio) -> Iterator[WideRecording]:
    """The premises from which events are found."""
    for number, samples in enumerate(_pieces(audio)):
        start = number * TILE
        yield WideRecording(start, start + len(samples) / WIDE_RATE, Bulk(samples))


def wide_samples(audio: Audio) -> Floats:
    """A whole recording in one channel, at the standard level. Silence is refused."""
    pieces = list(_pieces(audio))
    if not pieces or (weights := channel_weights(pieces)) is None:
        audio.refuse("it is silent")
    return np.concatenate([pieces.pop(0) @ weights.astype(np.float32) for _ in range(len(pieces))])
