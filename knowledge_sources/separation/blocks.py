"""Audio at its own rate, a block at a time: recutting the blocks, and changing their rate."""

from collections.abc import Iterable, Iterator

import numpy as np
import soxr

from knowledge_sources.units import Floats


def resampled(samples: Floats, rate: float, to: float, length: int | None = None) -> Floats:
    """(samples, channels) at another rate, cut or padded to a `length` if one is given."""
    changed: Floats = samples if rate == to else soxr.resample(samples, rate, to)
    if length is None:
        return changed
    return np.pad(changed[:length], ((0, max(length - len(changed), 0)), (0, 0)))


def with_margins(
    blocks: Iterable[Floats], size: int, margin: int
) -> Iterator[tuple[Floats, slice]]:
    """Runs of `size` samples with a `margin` on either side, and where each run lies in that."""
    held: list[Floats] = []
    count = margin
    for block in blocks:
        held = held or [np.zeros((margin, block.shape[1]), np.float32)]
        held.append(block)
        count += len(block)
        while count >= size + 2 * margin:
            joined = held[0] if len(held) == 1 else np.concatenate(held)
            yield joined[: size + 2 * margin], slice(margin, margin + size)
            held, count = [joined[size:]], count - size
    if count > margin:
        yield np.concatenate(held), slice(margin, count)
