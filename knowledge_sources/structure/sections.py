"""Divides the whole piece into sections, by the letters of all its layers together."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from blackboard import Claim, Window, knowledge_source
from knowledge_sources.structure.classes import classes_of
from knowledge_sources.structure.motifs import letter
from knowledge_sources.units import Floats, Ints
from knowledge_sources.vocabulary import Bar, Motif, Pattern, Rest, Section

_REACH = 4  # The bars on each side that show a boundary.
_BOUNDARY = 0.42  # The novelty that a boundary must have to pay for itself.
_MODULATES = 0.3
_SAME = 0.34  # The agreement of two sections with one label.


def agreement(letters: Ints, heights: Ints) -> Floats:
    """How far the layers agree on each two bars, from (layers, bars) letters and their heights.

    Silence is -1. A label that fills a layer tells no section from another, so it counts for less.
    A transposition counts where it holds for several bars together, as in a change of key.
    """
    count, links = letters.shape[1], []
    sizes = np.zeros(count, np.float32)
    for row, height in zip(letters, heights, strict=True):
        _, label, uses = np.unique(256 * row + height, return_inverse=True, return_counts=True)
        sizes += (weight := (row >= 0) * (1.05 - uses[label] / count) ** 2)
        ours, theirs = np.nonzero((row[:, None] == row) & (row >= 0))
        shifts = ((height[theirs] - height[ours]) % 12).astype(np.int8)
        shared = np.minimum(weight[ours], weight[theirs]).astype(np.float32)
        links.append(((ours * count + theirs).astype(np.int32), shifts, shared))
    pairs, shifts, shared = map(np.concatenate, zip(*links, strict=True))
    scale = 2 / np.maximum(sizes[:, None] + sizes, 1e-6)
    agreed = np.zeros((count, count), np.float32)
    for shift in np.unique(shifts).tolist():
        own = np.bincount(pairs[shifts == shift], shared[shifts == shift], count**2)
        share = own.reshape(count, count).astype(np.float32) * scale
        agreed = np.maximum(agreed, _lasting(share) if shift else share)
    return agreed


def _lasting(agreed: Floats) -> Floats:
    """An agreement, only where it is in a run of `_REACH` bars that agree well on the whole."""
    room = max(len(agreed) - _REACH + 1, 0)
    steps = [np.s_[at : at + room, at : at + room] for at in range(_REACH)]
    held, kept = sum(agreed[step] for step in steps) >= _MODULATES * _REACH, np.zeros_like(agreed)
    for step in steps:
        kept[step] += held
    return np.asarray(agreed * (kept > 0))


def _change(before: Floats, after: Floats, floor: float) -> float:
    return float(np.square(after - before).sum() / (before @ before + after @ after + floor))


def novelty(agreed: Floats, playing: Floats) -> Floats:
    """How much changes at each bar line: what recurs, at which distance, and who is `playing`."""
    count = len(agreed)
    others = agreed - np.diag(agreed.diagonal())
    found = np.zeros(count + 1)
    for line in range(1, count):
        sides = np.arange(max(line - _REACH, 0), line), np.arange(line, min(line + _REACH, count))
        lags, kinds, bands = [], [], []
        for bars in sides:
            weights = 1 / (1.5 + np.abs(bars + 0.5 - line))
            weights /= weights.sum()
            lags.append(weights @ [np.pad(others[bar], (count - bar, bar)) for bar in bars])
            kinds.append(weights @ others[bars])
            bands.append(playing[:, bars] @ weights)
        found[line] = 0.7 * _change(lags[0], lags[1], 0.5) + 0.3 * _change(kinds[0], kinds[1], 0.5)
        found[line] += min(_change(bands[0], bands[1], 1.0), 0.5)
    return found


def boundaries(novel: Floats) -> list[int]:
    """The best bar lines to cut at, with the first and the last. Fours and eights are favoured."""
    lengths = np.arange(len(novel))
    cost = _BOUNDARY + 0.12 * (lengths % 4 > 0) + 0.7 * np.maximum(4 - lengths, 0) / 3
    # A long piece has long sections.
    cost += (0.05 * (lengths % 8 > 0) + 0.15 * (lengths < 7)) * np.clip(len(novel) / 32 - 0.5, 0, 1)
    total, before = np.zeros(len(novel)), np.zeros(len(novel), int)
    for line in range(1, len(novel)):
        gains = total[:line] - cost[line:0:-1]
        before[line], total[line] = gains.argmax(), gains.max() + min(novel[line], 1)
    cuts = [len(novel) - 1]
    while cuts[-1]:
        cuts.append(int(before[cuts[-1]]))
    return cuts[::-1]


def section_likeness(agreed: Floats, cuts: list[int]) -> Floats:
    """How far each two sections agree, bar for bar, where they are best lined up."""
    spans = [slice(*each) for each in pairwise(cuts)]
    alike = np.eye(len(spans))
    for later, ours in enumerate(spans):
        for earlier, theirs in enumerate(spans[:later]):
            if (block := agreed[ours, theirs]).any():
                rows, columns = np.indices(block.shape)
                sums = np.bincount((rows - columns + block.shape[1]).ravel(), block.ravel())
                alike[later, earlier] = alike[earlier, later] = sums.max() / np.sqrt(block.size)
    return alike


class Form(NamedTuple):
    """The bar lines that are `cuts`, each section's class, and how `alike` each two are."""

    cuts: list[int]
    classes: Ints
    alike: Floats


def find_sections(letters: Ints, heights: Ints) -> Form:
    """The form of (layers, bars) letters, which are -1 in silence, and their `heights`."""
    agreed = agreement(letters, heights)
    cuts = boundaries(novelty(agreed, (letters >= 0).astype(float)))
    alike = section_likeness(agreed, cuts)
    return Form(cuts, classes_of(1 - alike, np.ones(len(alike), bool), 1 - _SAME), alike)


@knowledge_source(essential=True)
def sections(
    motifs: Window[Motif], bars: Window[Bar], patterns: Window[Pattern], rests: Window[Rest]
) -> Iterator[Claim[Section]]:
    """Finds the sections of the whole piece, from all the layers' repeats and rests."""
    layers, row = np.unique(motifs.layer, return_inverse=True)
    letters, heights = np.full((2, len(layers), len(bars)), -1)
    heights[row, motifs.bar - 1] = motifs.semitones
    letters[row, motifs.bar - 1] = np.unique(motifs.letter, return_inverse=True)[1]
    cuts, classes, alike = find_sections(letters, heights)
    for at, (first, stop) in enumerate(pairwise(cuts)):
        start, end, name = bars.start[first], bars.end[stop - 1], letter(classes[at]).upper()
        section = Section(start, end, name)
        if len(earlier := np.flatnonzero(classes[:at] == classes[at])):
            model = earlier[alike[at, earlier].argmax()]
            section = Section(start, end, name, cuts[model] + 1, round(alike[at, model], 2))
        opening = (*patterns.where(first=first + 1), *rests.where(first=first + 1))
        yield Claim(section, because=(*opening, bars[first]), belief=bars.belief[first:stop].mean())


@sections.precondition
def _anything_plays(motifs: Window[Motif]) -> float | None:
    return 0.05 if len(motifs) else None
