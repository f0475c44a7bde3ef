"""Harmonicity: partials at multiples of one frequency are one sound."""

from collections.abc import Iterator

import numpy as np

from blackboard import Claims, Tile, Window, knowledge_source
from knowledge_sources.notes.grouping.series import (
    IMPORTANCE,
    MARGIN,
    Series,
    amplitudes,
    find_series,
    series_of,
)
from knowledge_sources.notes.testimony import doubt, own_cases, testify
from knowledge_sources.units import KEYS, LOWEST_KEY, Floats, Ints, midi
from knowledge_sources.vocabulary import (
    TILE,
    Candidate,
    Case,
    HarmonicGroup,
    Partial,
    Testimony,
    Tuning,
)


def group_partials(start: Floats, end: Floats, hz: Floats, level: Floats) -> tuple[Ints, Series]:
    """The partials that are fundamentals, and their series.

    A fundamental has three or more harmonics, and is not a harmonic of a lower one that is born
    with it and is about as loud.
    """
    tried = np.flatnonzero((hz < 2200) & (level > -35) & (end - start >= 0.1))
    found = find_series((start[tried], end[tried], hz[tried]), (start, end, hz), tolerance=25)
    rich = found.present[:, :6].sum(axis=1) >= 3
    together = np.abs(found.take(start, np.inf) - start[tried, None]) < 0.08
    under = found.take(level) < level[tried, None] + 10
    overtones = found.rows[:, 1:][(rich[:, None] & together & under)[:, 1:]]
    kept = rich & ~np.isin(tried, overtones)
    return tried[kept], found.only(kept)


def completeness(series: Series) -> Floats:
    """How much of a series is there, from 0 to 1."""
    return np.asarray(series.present @ IMPORTANCE)


def measure(series: Series, level: Floats) -> dict[str, Floats]:
    """How complete, loud and in tune each series is, and whether it is an octave too low."""
    amplitude = amplitudes(series, level)
    total = amplitude.sum(axis=1) + 1e-3
    mean = (series.cents * amplitude).sum(axis=1) / total
    spread = (np.abs(series.cents - mean[:, None]) * series.present).sum(axis=1)
    return {
        "complete": completeness(series),
        "fundamental": series.present[:, 0] * 1.0,
        "odd": np.sqrt(amplitude[:, ::2].sum(axis=1) / total),
        "loudness": np.log10(total) + 1,
        "spread": spread / np.maximum(series.present.sum(axis=1), 1) / 10,
        "mistuning": np.abs(mean) / 20,
    }


@knowledge_source(tile=TILE, margin=MARGIN)
def harmonic_grouping(partials: Window[Partial], tile: Tile) -> Iterator[Claims[HarmonicGroup]]:
    """Groups partials into harmonic series, allowing for stiff strings."""
    rows, series = group_partials(partials.start, partials.end, partials.hz, partials.level)
    owned = tile.owns(partials.start[rows]) & ~partials.carried[rows]
    series = series.only(owned)
    lowest = partials[rows[owned]]
    yield Claims(
        HarmonicGroup,
        start=lowest.start,
        end=lowest.end,
        hz=lowest.hz,
        stiffness=series.stiffness,
        belief=np.round(0.6 * completeness(series) ** 2, 2),
        because=series.links(partials),
    )


@knowledge_source(tile=TILE, essential=True)
def harmonic_candidates(
    groups: Window[HarmonicGroup], tuning: Window[Tuning], tile: Tile
) -> Iterator[Claims[Candidate]]:
    """Proposes a note for each harmonic group."""
    pitch = np.rint(midi(groups.hz) - tuning.first().cents / 100).astype(int)
    kept = tile.owns(groups.start) & (pitch >= LOWEST_KEY) & (pitch < LOWEST_KEY + KEYS)
    own = groups[kept]
    yield Claims(
        Candidate,
        start=own.start,
        end=own.end,
        pitch=pitch[kept],
        witness="harmonicity",
        because=own,
    )


@knowledge_source(tile=TILE, margin=MARGIN)
def harmonicity(
    cases: Window[Case], partials: Window[Partial], tuning: Window[Tuning], tile: Tile
) -> Iterator[Claims[Testimony]]:
    """Reports how well each case's partials form a harmonic series."""
    own = own_cases(cases, tile)
    yield testify("harmonicity", own, measure(series_of(own, partials, tuning), partials.level))


harmonicity.precondition(doubt)
