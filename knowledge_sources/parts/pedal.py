"""Infers a piano's sustain pedal from notes that ring on longer than fingers would hold them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from blackboard import Claims, Decline, Links, Tile, Weights, Window, knowledge_source
from knowledge_sources.units import Bools, Floats, Ints
from knowledge_sources.vocabulary import TILE, Membership, Part, Pedal

_MARGIN = 4.0
_SHORTEST = 0.15  # Seconds.
_CHORD = 0.06  # Seconds within which notes are one strike.
_HAND = 12  # The semitones that one hand holds.
THRESHOLD = 0.55
# From `python -m training.pedal`.
_WEIGHTS = Weights(prior=-3.95, weights={"ringing on": 1.06, "reach": 0.68, "length": 0.84})


class Presses(NamedTuple):
    """When the pedal might have been down, which notes ring then, and the measures of each."""

    down: Floats
    up: Floats
    ringing: Bools
    measures: dict[str, Floats]


def possible_presses(start: Floats, end: Floats, pitch: Ints) -> Presses:
    """The stretches in which no note dies, so that a pedal there lengthens nothing.

    Notes are in order of start. One that ends only by being struck again does not die.
    """
    again = ((end[:, None] == start) & (pitch[:, None] == pitch)).any(axis=1)
    deaths = np.sort(end[~again])
    ringing = (start < deaths[:, None]) & (end >= deaths[:, None])
    first = start[ringing.argmax(axis=1)] if len(start) else start
    down = np.maximum(np.append(-np.inf, deaths)[:-1], first)
    long = (deaths - down >= _SHORTEST) & ringing.any(axis=1)
    up, ringing = deaths[long], ringing[long]
    strike = np.cumsum(np.diff(start, prepend=-np.inf) > _CHORD)
    strikes = strike[:, None] == np.arange(1, strike.max(initial=0) + 1)
    hands, left = np.zeros(len(up)), np.where(ringing, pitch, np.inf)
    while (unheld := np.isfinite(lowest := left.min(axis=1, initial=np.inf))).any():
        hands += unheld
        left[left <= lowest[:, None] + _HAND] = np.inf
    measures = {
        "ringing on": np.log2((ringing @ strikes).sum(axis=1)),
        "reach": hands,
        "length": np.log2((ringing * (end - start)).max(axis=1, initial=_SHORTEST)),
    }
    return Presses(down[long], up, ringing, measures)


@knowledge_source(tile=TILE, margin=_MARGIN, essential=True)
def sustain_pedal(
    members: Window[Membership], parts: Window[Part], tile: Tile
) -> Iterator[Claims[Pedal]]:
    """Hears a piano's pedal where notes struck in turn ring on, or lie beyond the hands."""
    for name in parts.name[parts.family == "piano"].tolist():
        own = members[members.part == name]
        down, up, ringing, measures = possible_presses(own.start, own.end, own.pitch)
        kept = tile.owns(up) & (measures["ringing on"] > 0) & (_WEIGHTS.belief(measures) > 0.3)
        rows, notes = np.nonzero(ringing[kept])
        yield Claims(
            Pedal,
            start=np.maximum(down[kept], tile.start - _MARGIN),
            end=up[kept],
            part=name,
            because=Links(rows, own[notes]),
            terms=_WEIGHTS.terms({key: values[kept] for key, values in measures.items()}),
            threshold=THRESHOLD,
        )


@sustain_pedal.precondition
def _has_a_piano(parts: Window[Part]) -> float | Decline:
    return 0.05 if (parts.family == "piano").any() else Decline("no part is a piano")
