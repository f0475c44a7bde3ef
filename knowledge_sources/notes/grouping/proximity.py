"""Nearness in time and frequency: a sound that takes over from a near one continues its line."""

from collections.abc import Iterator

import numpy as np

from blackboard import Claims, Tile, Window, knowledge_source
from blackboard.intervals import Sweep
from knowledge_sources.notes.grouping.series import MARGIN
from knowledge_sources.notes.testimony import doubt_without_salience, own_cases, testify
from knowledge_sources.units import Floats, midi
from knowledge_sources.vocabulary import TILE, Case, Partial, Testimony, Tuning


def measure(
    start: Floats, pitch: Floats, partials: tuple[Floats, Floats, Floats, Floats]
) -> dict[str, Floats]:
    """How loud and how near a partial is that ends, within a fourth, as each note starts.

    `partials` holds their start, end, pitch and level in decibels.
    """
    born, dies, heard, level = partials
    note, partial = Sweep(start - 0.12, start + 0.12, born, dies).pairs()
    step = np.abs(heard[partial] - pitch[note])
    handed = (step > 0.6) & (step < 5.5) & (np.abs(dies[partial] - start[note]) < 0.1)
    loudness = np.clip(level[partial] / 40 + 1, 0, 1.2)
    takes_over = np.zeros(len(start))
    np.maximum.at(takes_over, note[handed], (loudness / (1 + step / 6))[handed])
    return {"takes_over": takes_over}


@knowledge_source(tile=TILE, margin=MARGIN)
def proximity(
    cases: Window[Case],
    partials: Window[Partial],
    tuning: Window[Tuning],
    tile: Tile,
    *,
    beside_salience: bool = False,
) -> Iterator[Claims[Testimony]]:
    """Reports whether each case follows on from a sound close to it in time and frequency."""
    own, heard = own_cases(cases, tile), midi(partials.hz) - tuning.first().cents / 100
    columns = partials.start, partials.end, heard, partials.level
    yield testify("proximity", own, measure(own.start, own.pitch, columns))


proximity.precondition(doubt_without_salience)
