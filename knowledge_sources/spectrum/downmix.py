"""Chooses one channel to analyse, so that nothing cancels and the level does not matter."""

from collections.abc import Iterable, Iterator

import numpy as np

from blackboard import Claim, Window, knowledge_source
from knowledge_sources.units import RATE, SILENCE, Floats
from knowledge_sources.vocabulary import Downmix, Recording

STANDARD_LEVEL = 0.1
"""The RMS that the louder part of every recording is brought to."""
_BLOCK = RATE // 10


def channel_weights(tiles: Iterable[Floats]) -> Floats | None:
    """Weights that mix (samples, channels) arrays to the standard level, or None for silence.

    Channels are added, but one that opposes the loudest is turned over first.
    """
    covariances = np.concatenate([_block_covariances(tile) for tile in tiles])
    total = covariances.sum(axis=0)
    loudest = total.diagonal().argmax()
    opposed = total[loudest] < -0.3 * np.sqrt(total[loudest, loudest] * total.diagonal())
    signs = np.where(opposed, -1.0, 1.0)
    power = np.einsum("i,bij,j->b", signs, covariances, signs)
    # Pauses say nothing of the level, however long they are.
    sounding = np.sort(power[power >= power.max() * 1e-4])
    level = np.sqrt(sounding[len(sounding) // 2 :].mean()) if len(sounding) else 0.0
    return None if level < SILENCE else signs * (STANDARD_LEVEL / level)


def _block_covariances(samples: Floats) -> Floats:
    size = min(_BLOCK, len(samples))
    channels = np.array(samples[: len(samples) // size * size].T, np.float32, order="C")
    blocks = channels.reshape(len(channels), -1, size)
    blocks -= blocks.mean(axis=2, keepdims=True)
    return np.asarray(np.einsum("ibt,jbt->bij", blocks, blocks) / size, np.float64)


@knowledge_source(essential=True)
def downmix(recording: Window[Recording]) -> Iterator[Claim[Downmix]]:
    """Mixes the channels without cancelling any, at a standard level."""
    weights = channel_weights(tile.samples.array for tile in recording)
    if weights is not None:
        yield Claim(Downmix(tuple(weights.tolist())), because=recording.first())
