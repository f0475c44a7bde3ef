"""How a person's options bear on what is listened to and on what is kept."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from blackboard import Claim, Window, knowledge_source, log_odds, probability
from knowledge_sources.units import Bools, Floats, Ints
from knowledge_sources.vocabulary import Beat, Chord, Hint, Key, LeftOut, Wish

_AROUND = 4.0  # Seconds heard beyond a time range, so that its first and last notes have context.


def unheard_because(hints: Window[Hint], start: float, end: float) -> Hint | None:
    """The end of a time range that a stretch lies well beyond, if it does."""
    return next((h for h in hints if _beyond(h, start - _AROUND, end + _AROUND)), None)


def eased(threshold: Floats, wishes: Window[Wish]) -> Floats:
    """The belief that notes need, moved by the `sensitivity` in log-odds."""
    for wish in wishes.where(option="sensitivity"):
        threshold = probability(log_odds(threshold) - wish.value)
    return threshold


def barred_by(wishes: Window[Wish], start: Floats, end: Floats, pitch: Ints) -> Ints:
    """For each note, the row of a wish whose limit it is past, or -1."""
    found = np.full(len(start), -1)
    for row, wish in enumerate(wishes):
        found[wish.bars(start, end, pitch)] = row
    return found


@knowledge_source(essential=True)
def cropping(
    wishes: Window[Wish], beats: Window[Beat], chords: Window[Chord], keys: Window[Key]
) -> Iterator[Claim[LeftOut]]:
    """Sets aside the beats, chords and keys that lie wholly outside a time range."""
    results: tuple[Window[Any], ...] = (beats, chords, keys)
    for wish in wishes:
        if aside := [it for each in results for it in each[_beyond(wish, each.start, each.end)]]:
            start, end = min(it.start for it in aside), max(it.end for it in aside)
            yield Claim(LeftOut(start, end, str(wish)), because=wish, replaces=aside, belief=1.0)


def _beyond(edge: Hint | Wish, start: Floats | float, end: Floats | float) -> Bools:
    before = (edge.option == "start") & (end <= edge.value) & (start < edge.value)
    return np.asarray(before | (edge.option == "end") & (start >= edge.value))
