"""Which bars repeat a bar, and where a moment in one bar falls in another."""

from typing import NamedTuple

import numpy as np

from knowledge_sources.repeats.transitivity import smoothed
from knowledge_sources.structure.rolls import likeness
from knowledge_sources.units import LOWEST_KEY, Floats, Ints

SHIFTS = (0, 1, -1, 2, -2, 3, -3)
"""The semitones by which a repeat may be transposed, as a last chorus often is."""
EARLY = 0.04
"""A note that starts this many seconds before a bar line belongs to the bar after it."""
_TRANSPOSING = 0.15  # The likeness that a transposed repeat must gain, as many fit by chance.
_SAME_LENGTH = 0.15


class Register(NamedTuple):
    """The pitches from `lowest` up to `stop`. Parts in different registers repeat separately."""

    name: str
    lowest: int
    stop: int

    def of(self, roll: Floats) -> Floats:
        """A roll of the keys, cut to this register and a third on each side."""
        return roll[..., max(self.lowest - 4 - LOWEST_KEY, 0) : self.stop + 4 - LOWEST_KEY]


REGISTERS = (
    Register("low notes", 0, 48),
    Register("middle notes", 48, 72),
    Register("high notes", 72, 128),
)


def bar_likeness(
    roll: Floats, edges: Floats, rows: slice = np.s_[:], *, reach: int = 1, sway: float = 0.1
) -> tuple[Floats, Ints]:
    """How alike some `rows` of bars are to every bar, and how many semitones higher that sounds.

    `roll` is (bars, steps, ..., semitones), and wraps around. The bars within `reach` can change
    a likeness by up to `sway`. A bar is not like itself, nor like one of another length.
    """
    bars = np.arange(len(roll))[rows]
    lead = min(bars[0], reach)
    near, flat = (
        roll[bars[0] - lead : bars[-1] + 1 + reach],
        roll.reshape(len(roll), roll.shape[1], -1),
    )
    best = np.zeros((len(bars), len(roll)), np.float32)
    shifts = np.zeros(best.shape, int)
    for shift in SHIFTS:
        alone = likeness(np.roll(near, shift, axis=-1).reshape(len(near), *flat.shape[1:]), flat)
        around = np.clip(smoothed(alone, reach) - alone, -sway, sway)
        alike = (alone + around)[lead:][: len(bars)] - _TRANSPOSING * bool(shift)
        shifts[alike > best] = shift
        np.maximum(best, alike, out=best)
    lengths = np.log(np.diff(edges))
    best[np.abs(lengths[bars, None] - lengths) > _SAME_LENGTH] = 0
    best[np.arange(len(bars)), bars] = 0
    return best, shifts


def bar_at(times: Floats, edges: Floats) -> Ints:
    """The bar, from 0, of a note that starts at each time."""
    return np.asarray(np.clip(edges.searchsorted(times + EARLY) - 1, 0, len(edges) - 2))


def carried(times: Floats, ours: Floats, theirs: Floats) -> Floats:
    """Each time, moved from its place in our bar to that in theirs. A bar is a start and an end."""
    stretch = (theirs[1] - theirs[0]) / (ours[1] - ours[0])
    return np.asarray(theirs[0] + (times - ours[0]) * stretch)
