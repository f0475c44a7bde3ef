"""Gives notes MIDI channels, so that no note ends or bends another."""

from collections.abc import Sequence
from itertools import accumulate

CHANNELS = [channel for channel in range(16) if channel != 9]
"""All but General MIDI's drums."""


def allot(
    notes: Sequence[tuple[int, int, int]], bent: Sequence[bool], home: int, spare: list[int]
) -> list[tuple[int, bool]]:
    """A channel for each of a part's notes, and whether it may bend there.

    Notes are start, end and pitch, in order of start. They go on the `home` channel where they
    can. One that overlaps its own pitch, or that is `bent` while others sound, takes another, from
    `spare` if need be. When none is left, a note does without its bend.
    """
    own, allotted = [home], []
    held: dict[tuple[int, int], int] = {}  # Until when a channel's pitch sounds.
    sounding, bending = {home: 0}, {home: 0}
    reached = list(accumulate((end for _, end, _ in notes), max, initial=0))

    def another() -> list[int]:
        if not spare:
            return []
        own.append(channel := spare.pop(0))
        sounding[channel] = bending[channel] = 0
        return [channel]

    for row, (start, end, pitch) in enumerate(notes):
        free = []
        if bent[row]:
            alone = reached[row] <= start and (row + 1 == len(notes) or notes[row + 1][0] >= end)
            free = [home] if alone else [c for c in own[1:] if sounding[c] <= start] or another()
        if not (bends := bool(free)):
            free = [c for c in own if bending[c] <= start and held.get((c, pitch), 0) <= start]
        channel = (free or another() or own)[0]
        held[channel, pitch] = end
        sounding[channel] = max(sounding[channel], end)
        if bends:
            bending[channel] = end
        allotted.append((channel, bends))
    return allotted
