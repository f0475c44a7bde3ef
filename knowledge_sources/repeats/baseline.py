"""The method of Smith and Goto (2017), from the chroma of six channels to classes of bars."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from knowledge_sources.repeats.channels import CHANNEL_RATE, CHANNELS, six_channel_chroma
from knowledge_sources.repeats.transitivity import Classes, best_classes
from knowledge_sources.units import Floats

STEPS = 8
"""The chroma vectors in a bar."""
_SILENT = 0.01  # A channel's share of the loudest bar.


class Channel(NamedTuple):
    """One channel's class for each bar, or None where it is silent, and how they were found."""

    name: str
    labels: list[int | None]
    similarity: Floats
    classes: Classes


def bar_chroma(chroma: Floats, bars: Floats) -> Floats:
    """(frames, channels, 12) chroma as (channels, bars, `STEPS`, 12). `bars` are their edges."""
    times = np.interp(np.arange(STEPS * (len(bars) - 1) + 1) / STEPS, np.arange(len(bars)), bars)
    sums = np.cumsum(np.pad(chroma, ((1, 0), (0, 0), (0, 0))), axis=0, dtype=np.float64)
    place = np.clip(times * CHANNEL_RATE + 0.5, 0, len(chroma))
    whole = np.minimum(place.astype(int), len(chroma) - 1)
    upto = sums[whole] + (place - whole)[:, None, None] * chroma[whole]
    means = np.diff(upto, axis=0) / np.maximum(np.diff(place), 1e-6)[:, None, None]
    return np.asarray(means, np.float32).reshape(len(bars) - 1, STEPS, -1, 12).transpose(2, 0, 1, 3)


def self_similarity(bars: Floats) -> Floats:
    """The correlation of every two bars of (bars, steps, 12) chroma."""
    shapes = (bars - bars.mean(axis=2, keepdims=True)).reshape(len(bars), -1)
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-12
    return np.asarray(shapes @ shapes.T)


def channel_repeats(chroma: Floats, bars: Floats, names: Sequence[str]) -> Iterator[Channel]:
    """The repeats in each channel that sounds, from (frames, channels, 12) chroma."""
    barred = bar_chroma(chroma, bars)
    levels = barred.mean(axis=(2, 3))
    for name, own, level in zip(names, barred, levels, strict=True):
        if (sounding := level > _SILENT * levels.sum(axis=0).max()).any():
            similarity = self_similarity(own * sounding[:, None, None])
            classes = best_classes(similarity, among=sounding)
            labels = [None if each < 0 else each for each in classes.labels.tolist()]
            yield Channel(name, labels, similarity, classes)


def smith_goto(samples: Floats, bars: Floats, *, separate: bool = True) -> list[Channel]:
    """The whole method, on (samples, channels) at `RATE`. `bars` is each start, then the last end.

    Unless it is to `separate`, there is one channel: the variant that did best in the paper.
    """
    chroma, edges = six_channel_chroma(samples), np.asarray(bars, float)
    if len(edges) < 2:
        return []
    if separate:
        return list(channel_repeats(chroma, edges, CHANNELS))
    return list(channel_repeats(chroma.sum(axis=1, keepdims=True), edges, ["mixture"]))
