"""How a witness testifies about cases."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from blackboard import Claims, Decline, Tile, Weights, Window
from blackboard.claims import CitedColumns
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import Case, Testimony

_LARGEST = float(np.finfo(np.float16).max)


def testify(
    witness: str,
    cases: Window[Case],
    measures: Mapping[str, ArrayLike],
    because: CitedColumns = (),
    *,
    weights: Weights | None = None,
    prompted_by: Window[Any] | None = None,
) -> Claims[Testimony]:
    """One testimony for each case, from columns of measures.

    The judge adds a measure named `log_odds` to its own sum as it is, so a new witness needs no
    fitted weights. If it has `weights` of its own, they make that measure from the others.
    `prompted_by` has a row for each case, and records why it was measured.
    """
    if not measures or any(name.split() != [name] for name in measures):
        raise ValueError(f"give one or more measures, each named by one word, not {list(measures)}")
    if weights is not None:
        weighed = weights.terms({name: measures[name] for name in weights.weights})
        measures = {**measures, "log_odds": sum(map(np.nan_to_num, weighed.values()))}
    values = np.empty((len(cases), len(measures)), np.float16)
    for column, measure in zip(values.T, measures.values(), strict=True):
        column[:] = np.round(np.clip(np.asarray(measure, float), -_LARGEST, _LARGEST) * 64) / 64
    return Claims(
        Testimony,
        start=cases.start,
        end=cases.end,
        pitch=cases.pitch,
        witness=witness,
        measures=" ".join(measures),
        values=values,
        belief=1.0,
        because=because,
        prompted_by=cases if prompted_by is None else (cases, prompted_by),
    )


def own_cases(cases: Window[Case], tile: Tile) -> Window[Case]:
    """The cases that begin in a tile."""
    return cases[tile.owns(cases.start)]


def uncertainty(belief: Floats) -> float:
    """The sum of doubts, where even odds count 1 and certainty 0."""
    return float((4 * belief * (1 - belief)).sum())


def doubt(cases: Window[Case], tile: Tile) -> float | Decline:
    """A precondition that sends a witness first to where the cases are most in doubt."""
    if not len(belief := own_cases(cases, tile).belief):
        return Decline("there is no case to testify about")
    uncertain = uncertainty(belief)
    return 0.3 + 0.4 * uncertain / (uncertain + 30)


def doubt_without_salience(
    cases: Window[Case], tile: Tile, beside_salience: bool
) -> float | Decline:
    """`doubt`, for an expert that adds too little to pay where the learned witness listened."""
    if not beside_salience and (own_cases(cases, tile).witness == "salience").any():
        return Decline("it adds too little where salience has listened")
    return doubt(cases, tile)
