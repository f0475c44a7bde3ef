"""Whole-recording sequences: joining tiles' frames, and means over time."""

from collections.abc import Iterable, Sequence

import numpy as np

from blackboard import Bulk
from knowledge_sources.units import Floats


def joined(starts: Floats, tiles: Iterable[Bulk], rate: int) -> Floats:
    """Tiles of `rate` frames a second as one array from time 0. Missing tiles are zeros."""
    placed = list(zip(np.rint(starts * rate).astype(int), tiles, strict=True))
    first, last = placed[-1]
    whole = np.zeros((first + last.shape[0], *last.shape[1:]), np.float32)
    for first, tile in placed:
        whole[first : first + tile.shape[0]] = tile.array
    return whole


def window_means(frames: Floats, windows: Sequence[tuple[int, int]]) -> list[Floats]:
    """For each (first, stop), the mean of the frames that far from each frame. Beyond is zero."""
    reach = max(abs(edge) for window in windows for edge in window)
    padding = [(reach + 1, reach)] + [(0, 0)] * (frames.ndim - 1)
    sums = np.cumsum(np.pad(frames, padding), axis=0, dtype=np.float64)
    return [
        (sums[reach + stop :][: len(frames)] - sums[reach + first :][: len(frames)]).astype("f4")
        / (stop - first)
        for first, stop in windows
    ]
