"""The judge's first step: candidates for the same note become one case."""

from collections.abc import Iterator

import numpy as np

from blackboard import Claims, Links, Tile, Window, knowledge_source, same
from blackboard.intervals import Sweep
from knowledge_sources.units import FPS, KEYS, LOWEST_KEY, Floats, Ints
from knowledge_sources.vocabulary import TILE, Candidate, Case, Doubt, Onset

TIMEKEEPERS = ("salience", "monophonic", "plca", "harmonicity")
"""Whose times a case takes, best first. Any other witness comes after these."""
SAME_NOTE = 0.07
"""Seconds within which candidates of one pitch are one note."""
_COARSE = 2  # Witnesses from this rank on hear through long windows, so they defer to onsets.
_FAINTEST = 0.05  # The belief that a case needs before witnesses spend work on it.
_AGAINST_SALIENCE = 0.4  # The same, where the learned witness listened and did not propose it.
_PULL, _LAG = 0.25, 0.002  # Fitted to the labelled recordings.


def leaders(start: Floats, pitch: Ints, rank: Ints) -> Ints:
    """For each candidate, the row of the best ranked one on its pitch that starts with it."""
    place = start + pitch * (np.ptp(start) + 1) if len(start) else start
    i, j = Sweep(place, place + SAME_NOTE, place, place + SAME_NOTE).pairs()
    best = rank.copy()
    np.minimum.at(best, i, rank[j])
    found: Ints = np.argsort(rank)[best]
    while ((further := found[found]) != found).any():
        found = further
    return found


def snap(start: Floats, onsets: Floats, *, within: float = 0.045) -> Floats:
    """Each time, moved to the nearest onset if there is one near enough."""
    if not len(onsets):
        return start
    nearest = onsets[np.abs(start[:, None] - onsets).argmin(axis=1)]
    return np.where(np.abs(nearest - start) <= within, nearest, start)


def consensus(heard: Window[Candidate], start: Floats, chosen: Ints) -> Floats:
    """The chosen candidates' starts, drawn a little towards other witnesses' starts for them.

    A soft attack is heard first by the sharpest ear, before its pitch has settled.
    """
    found = heard[chosen].pairs(heard, pitch=same())
    later = start[found.right_rows] - start[chosen][found.left_rows]
    others = (found.left.witness != found.right.witness) & (later > -0.06) & (later < 0.16)
    weight = found.right.belief * others
    pull, total = (np.bincount(found.left_rows, w, len(chosen)) for w in (weight * later, weight))
    return np.maximum(np.round(start[chosen] + _PULL * pull / (total + 0.5) + _LAG, 3), 0)


@knowledge_source(tile=TILE, margin=0.4, essential=True)
def clerk(
    candidates: Window[Candidate], onsets: Window[Onset], doubts: Window[Doubt], tile: Tile
) -> Iterator[Claims[Case]]:
    """Merges the witnesses' candidates into cases, and dismisses the hopeless."""
    heard = candidates[(candidates.pitch >= LOWEST_KEY) & (candidates.pitch < LOWEST_KEY + KEYS)]
    seniority = np.full(len(heard), len(TIMEKEEPERS))
    for number, witness in enumerate(TIMEKEEPERS):
        seniority[heard.witness == witness] = number
    start = np.where(seniority >= _COARSE, snap(heard.start, onsets.start), heard.start)
    leader = leaders(start, heard.pitch, np.argsort(np.lexsort((-heard.belief, seniority))))
    chosen = np.unique(leader)
    start[chosen] = consensus(heard, start, chosen)

    members = np.flatnonzero(tile.owns(start[leader]))
    chosen, case = np.unique(leader[members], return_inverse=True)
    classical = (seniority[chosen] > 0) & (seniority[chosen] < len(TIMEKEEPERS))
    overruled = classical & tile.owns(doubts.start).any()
    yield Claims(
        Case,
        start=start[chosen],
        end=np.round(np.maximum(heard.end[chosen], start[chosen] + 1 / FPS), 3),
        pitch=heard.pitch[chosen],
        witness=heard.witness[chosen],
        belief=heard.belief[chosen],
        threshold=np.where(overruled, _AGAINST_SALIENCE, _FAINTEST),
        replaces=Links(case, heard[members]),
    )
