"""The judge's sum: fitted weights turn measures into terms that add up to a belief.

There are two panels of weights, because the classical witnesses count for much more where the
learned one did not listen. Each weighs the testimony first, and then the context.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from blackboard import Weights, probability
from knowledge_sources.notes.judge.context import context
from knowledge_sources.units import Bools, Floats, Ints

WEIGHTS = Path(__file__).with_name("weights.json")
PANELS = ("classical", "learned")
SUREST = 30.0
"""The most log-odds that one witness can add or take away. That outweighs all the others."""


@dataclass(frozen=True)
class Panel:
    """Weights for testimony, weights for context, and the belief that a note needs."""

    testimony: Weights
    context: Weights
    threshold: float


class Weighed(NamedTuple):
    """For each case: the terms, the belief that it needs, and the case it may be a ghost of."""

    terms: dict[str, Floats]
    threshold: Floats
    ghost_of: Ints

    @property
    def log_odds(self) -> Floats:
        return np.asarray(np.nansum(list(self.terms.values()), axis=0))

    @property
    def belief(self) -> Floats:
        return probability(self.log_odds)


@cache
def shipped_panels() -> dict[str, Panel]:
    """The weights that `training/judge.py` fitted."""
    stored = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return {
        name: Panel(Weights(**each["testimony"]), Weights(**each["context"]), each["threshold"])
        for name, each in stored.items()
    }


def first_terms(measures: Mapping[str, Floats], weights: Weights) -> dict[str, Floats]:
    """The prior's and each witness's term, from the measures that have a weight."""
    return weights.terms({name: measures[name] for name in measures if name in weights.weights})


def unfitted_terms(
    measures: Mapping[str, Floats], panels: Mapping[str, Panel]
) -> dict[str, Floats]:
    """Each witness's own `log_odds`, or else 0 if no panel knows it, to show that it spoke."""
    fitted = {name.partition(".")[0] for p in panels.values() for name in p.testimony.weights}
    terms = {}
    for name, column in measures.items():
        witness, _, measure = name.rpartition(".")
        if measure == "log_odds":
            terms[witness] = np.clip(column, -SUREST, SUREST)
        elif measure == "ran" and witness not in fitted:
            terms.setdefault(witness, column * 0)
    return terms


def weigh(
    notes: tuple[Floats, Floats, Ints],
    measures: Mapping[str, Floats],
    panels: Mapping[str, Panel],
    fixed: Floats | None = None,
) -> Weighed:
    """Weigh cases, given as start, end and pitch in order of start, on their measures.

    Where `fixed` is not NaN it holds a case's log-odds, and its neighbours' context sees those.
    """
    count = len(notes[0])
    fixed = np.full(count, np.nan) if fixed is None else fixed
    learned: Bools = ~np.isnan(measures.get("salience.ran", np.full(count, np.nan)))
    seats = [(panels[name], rows) for name, rows in zip(PANELS, (~learned, learned), strict=True)]
    terms: dict[str, Floats] = {}

    def add(shares: Mapping[str, Floats], rows: Bools) -> None:
        for name, share in shares.items() if rows.any() else ():
            before = terms.get(name, np.full(count, np.nan))
            terms[name] = np.where(rows, np.nan_to_num(before) + share, before)

    for panel, rows in seats:
        add(first_terms(measures, panel.testimony), rows)
    for witness, term in unfitted_terms(measures, panels).items():
        add({witness: term}, ~np.isnan(term))
    first = np.nansum(list(terms.values()), axis=0)
    around = context(*notes, probability(np.where(np.isnan(fixed), first, fixed)))
    for panel, rows in seats:
        add(first_terms(around.measures, panel.context), rows)
    threshold = np.where(learned, seats[1][0].threshold, seats[0][0].threshold)
    return Weighed(terms, threshold, around.ghost_of)
