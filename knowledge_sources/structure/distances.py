"""How far apart two bars are, in one strand and in the light of the whole band.

A distance is a share of how far two bars usually differ, so 0 is identical and 1 is unrelated.
"""

import numpy as np

from knowledge_sources.paths import steadiest_path
from knowledge_sources.structure.rolls import AUDIBLE, likeness, strength
from knowledge_sources.units import Bools, Floats

_FARTHEST = 1.2
_BAND, _AROUND, _REACH = 0.5, 0.35, 2
# Context moves a distance by no more than these factors, so a clear repeat or variation stands.
_NEARER, _FARTHER = 0.6, 3.0
_RECURS = 0.3  # The whole band's distance at which another bar says little about this one.


def loud_level(strengths: Floats) -> float:
    """How strong a strand is when it plays in full."""
    return float(np.quantile(strengths[strengths >= AUDIBLE], 0.9))


def usual_difference(alike: Floats, strengths: Floats, least: float) -> float:
    """How far two bars usually differ. It is at `least` so much, as an ostinato hardly does."""
    playing = strengths >= 0.1 * loud_level(strengths)
    return max(1 - float(np.median(alike[np.ix_(playing, playing)])), least)


def distances_in(roll: Floats, least: float = 0.4) -> Floats:
    """The distance of every two bars of a roll, where they usually differ by at `least` so much."""
    alike = likeness(roll, roll)
    usual = usual_difference(alike, strength(roll), least)
    return np.asarray(np.minimum((1 - alike) / usual, _FARTHEST))


def around(distances: Floats) -> Floats:
    """The mean distance of the bars before two bars, or of those after, whichever is less."""
    before, after = np.zeros_like(distances), np.zeros_like(distances)
    for step in range(1, _REACH + 1):
        early, late = np.s_[:-step, :-step], np.s_[step:, step:]
        for total, here, there in ((before, late, early), (after, early, late)):
            total += distances  # Past the piece's ends, the pair stands in for its neighbours.
            total[here] += distances[there] - distances[here]
    return np.asarray(np.minimum(before, after) / _REACH)


def in_context(own: Floats, band: Floats) -> Floats:
    """A strand's distances, steadied by the whole band's and by those of the bars around."""
    mixed = (1 - _BAND) * own + _BAND * band
    steadied = (1 - _AROUND) * mixed + _AROUND * around(mixed)
    return np.asarray(np.clip(steadied, _NEARER * own, _FARTHER * own))


def playing_bars(strengths: Floats, leak: float, band: Floats) -> Bools:
    """Where a strand has over the share `leak` of its full strength.

    A bar near that limit goes the way of its neighbours, and of the bars where the `band` repeats.
    """
    share, recurs = (
        np.minimum(strengths / loud_level(strengths), 1.2),
        np.exp(-((band / _RECURS) ** 2)),
    )
    np.fill_diagonal(recurs, 1)
    settled = np.clip(
        0.4 * share + 0.6 * (recurs @ share) / recurs.sum(axis=1), share / 2, 2 * share
    )
    gains = np.clip((settled - leak) / min(leak, 0.25), -1, 1)
    path = steadiest_path(np.column_stack([np.zeros_like(gains), gains]), 0.9 * leak)
    return np.asarray((path > 0) & (share >= 0.03) & (strengths >= AUDIBLE))
