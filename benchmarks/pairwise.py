"""Smith and Goto's pairwise scores: the repeats found in each part, against those in each track."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.true_repeats import Truth
from knowledge_sources.units import Bools, Floats

Labels = Sequence[Hashable | None]
"""A label for each bar, or None where the part is silent."""


class Scores(NamedTuple):
    """Pairwise F under the best pairing, and that pairing as (track, part, F)."""

    generous: float
    strict: float
    pairing: list[tuple[int, int, float]]


def on_true_bars(labels: Labels, bars: Floats, true_bars: Floats) -> list[Hashable | None]:
    """Each true bar takes the label of the found bar that holds its middle, if one does."""
    holding = np.searchsorted(bars, (true_bars[1:] + true_bars[:-1]) / 2, "right") - 1
    return [labels[bar] if 0 <= bar < len(labels) else None for bar in holding]


def sharing(labels: Labels) -> Bools:
    """Which two bars share a label."""
    numbers = {label: number for number, label in enumerate(labels)}
    coded = np.array([-1 if label is None else numbers[label] for label in labels], int)
    return np.asarray((coded[:, None] == coded) & (coded >= 0))


def compare(true: Sequence[Bools], found: Sequence[Bools], *, diagonal: bool = False) -> Scores:
    """Generous is the mean F of paired parts; strict divides their sum by the larger count.

    A track with no pair to find cannot be scored, and is left out. Every found part counts.
    """
    if not len(true) or not len(found):
        return Scores(0.0, 0.0, [])
    counted = ~np.eye(len(true[0]), dtype=bool) | diagonal
    wanted, given = (np.array([each[counted] for each in side], float) for side in (true, found))
    tracks = np.flatnonzero(wanted.any(axis=1))
    wanted = wanted[tracks]
    f = 2 * (wanted @ given.T) / (wanted.sum(axis=1)[:, None] + given.sum(axis=1))
    rows, parts = linear_sum_assignment(f, maximize=True)
    total = float(f[rows, parts].sum())
    pairing = [(int(tracks[r]), int(p), float(f[r, p])) for r, p in zip(rows, parts, strict=True)]
    return Scores(total / max(len(rows), 1), total / max(f.shape), pairing)


def score(
    truth: Truth, bars: Sequence[float] | Floats, parts: Sequence[Labels], *, diagonal: bool = False
) -> Scores:
    """The scores of `parts`, each labelled on found `bars`: every start, then the last end."""
    found = [sharing(on_true_bars(each, np.asarray(bars), truth.bars)) for each in parts]
    return compare(truth.repeats, found, diagonal=diagonal)
