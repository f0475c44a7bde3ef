"""Turns a self-similarity matrix into classes of bars, by lexical sorting (Smith and Goto, 2017).

If X repeats Y and Y repeats Z, X should repeat Z. Sorting the rows of the thresholded matrix as
if they were words gathers such bars into blocks, and leaves the links that break the rule outside.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knowledge_sources.units import Bools, Floats, Ints


class Classes(NamedTuple):
    """Each bar's class, numbered in order of first appearance, and how they were arrived at.

    `coverage` counts the linked pairs that share a class. `strain` counts the pairs that had to
    be changed: links between classes, and gaps within them.
    """

    labels: Ints
    coverage: int
    strain: int
    smoothing: int = 0
    threshold: float = 0.0


def lexical_order(links: Bools) -> Ints:
    """The order that makes blocks of a symmetric matrix, when given to its rows and columns."""
    order = np.arange(len(links))
    for _ in range(3):  # Each sort reorders the letters of the next.
        words = np.packbits(~links[np.ix_(order, order)], axis=1)
        order = order[sorted(range(len(words)), key=lambda row: words[row].tobytes())]
    return order


def _settled(links: Bools, leader: Ints) -> Ints:
    """Each bar's class, by its first bar, once every bar has gone where it strains least.

    One stray link near the start of a row can sort it far from its own block.
    """
    votes, classes = np.where(links, 1.0, -1.0), leader.copy()
    np.fill_diagonal(votes, 0)
    for bar in np.flatnonzero((links != (leader[:, None] == leader)).any(axis=1)):
        gains = np.bincount(classes, votes[bar])
        if gains.max() > gains[classes[bar]]:
            classes[bar] = gains.argmax()
    _, firsts, which = np.unique(classes, return_index=True, return_inverse=True)
    return np.asarray(firsts[which])


def transitive(links: Bools) -> Classes:
    """The classes of a symmetric matrix. A block grows while most of it links to the next row."""
    links = links | np.eye(len(links), dtype=bool)
    order, leader, first = lexical_order(links), np.arange(len(links)), 0
    for at in range(1, len(order) + 1):
        block = order[first:at]
        if at == len(order) or 2 * links[order[at], block].sum() <= len(block):
            leader[block], first = block.min(), at
    settled = _settled(links, leader)
    together = settled[:, None] == settled
    coverage, strain = (links & together).sum() - len(links), (links != together).sum()
    return Classes(np.unique(settled, return_inverse=True)[1], int(coverage) // 2, int(strain) // 2)


def smoothed(similarity: Floats, reach: int) -> Floats:
    """The mean along each diagonal, within `reach` bars, so that repeated sequences stand out."""
    total, count = similarity.copy(), np.ones_like(similarity)
    for step in range(1, reach + 1):
        for here, there in ((np.s_[step:], np.s_[:-step]), (np.s_[:-step], np.s_[step:])):
            total[here, here] += similarity[there, there]
            count[here, here] += 1
    return np.asarray(total / count)


def best_classes(
    similarity: Floats,
    *,
    among: Bools | None = None,
    smoothings: Sequence[int] = (0, 1, 2),
    thresholds: Sequence[float] = (0.8, 0.85, 0.9, 0.93, 0.96, 0.98),
    strain_cost: float = 1.0,
) -> Classes:
    """Tries every smoothing with every threshold, for the most coverage and the least strain.

    Bars that are not `among` those to be sorted get the label -1.
    """
    bars = np.arange(len(similarity)) if among is None else np.flatnonzero(among)
    tried = []
    for reach in smoothings:
        smooth = smoothed(similarity, reach)[np.ix_(bars, bars)]
        for least in thresholds:
            tried.append(transitive(smooth >= least)._replace(smoothing=reach, threshold=least))
    best = max(tried, key=lambda each: each.coverage - strain_cost * each.strain)
    labels = np.full(len(similarity), -1)
    labels[bars] = best.labels
    return best._replace(labels=labels)
