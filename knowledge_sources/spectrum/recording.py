"""A stream of samples as the premises of a board, and back."""

from collections.abc import Iterable, Iterator

import numpy as np

from blackboard import Bulk
from knowledge_sources.units import RATE, Floats
from knowledge_sources.vocabulary import TILE, Downmix, Recording, WideRecording


def recording_tiles(blocks: Iterable[Floats]) -> Iterator[Recording]:
    """Cut blocks of any length, shaped (samples, channels) and sampled at `RATE`, into tiles."""
    return (Recording(start, end, Bulk(samples)) for start, end, samples in tiled(blocks, RATE))


def tiled(blocks: Iterable[Floats], rate: int) -> Iterator[tuple[float, float, Floats]]:
    """Each tile's start, end and samples, from blocks at any `rate`."""
    held: list[Floats] = []
    start, room = 0.0, (size := round(TILE * rate))
    for block in blocks:
        while len(block):
            held.append(block[:room])
            block, room = block[room:], room - len(held[-1])
            if not room:
                yield start, start + TILE, np.concatenate(held, dtype=np.float32)
                held, start, room = [], start + TILE, size
    if held:
        yield start, start + (size - room) / rate, np.concatenate(held, dtype=np.float32)


def mixed(tile: Recording | WideRecording, mix: Downmix) -> Floats:
    """A tile as one channel at the standard level, without its DC offset."""
    mono: Floats = tile.samples.array @ np.array(mix.weights, np.float32)
    return mono - np.float32(mono.mean(dtype=np.float64))
