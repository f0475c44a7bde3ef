"""Common onset and offset: partials that begin together and end together are one sound."""

from collections.abc import Iterator

import numpy as np

from blackboard import Claims, Tile, Window, knowledge_source
from knowledge_sources.notes.grouping.series import IMPORTANCE, MARGIN, Series, series_of
from knowledge_sources.notes.testimony import doubt, own_cases, testify
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import TILE, Case, Partial, Testimony, Tuning


def measure(series: Series, start: Floats, born: Floats, dies: Floats) -> dict[str, Floats]:
    """How many of each note's harmonics are born at its `start`, and die with its lowest."""
    lateness = series.take(born, np.inf) - start[:, None]
    fresh = np.exp(-((lateness / 0.06) ** 2))
    ends = series.take(dies)
    lowest = ends[np.arange(len(ends)), series.present.argmax(axis=1)]
    return {
        "born": fresh @ IMPORTANCE,
        "fundamental_born": fresh[:, 0],
        "old": (lateness < -0.1) @ IMPORTANCE,
        "die_together": (series.present & (np.abs(ends - lowest[:, None]) < 0.08)) @ IMPORTANCE,
    }


@knowledge_source(tile=TILE, margin=MARGIN)
def common_onset(
    cases: Window[Case], partials: Window[Partial], tuning: Window[Tuning], tile: Tile
) -> Iterator[Claims[Testimony]]:
    """Reports whether each case's partials begin and end together."""
    own = own_cases(cases, tile)
    series = series_of(own, partials, tuning)
    born = partials.start - partials.carried  # A carried partial counts as a second old.
    yield testify("common_onset", own, measure(series, own.start, born, partials.end))


common_onset.precondition(doubt)
