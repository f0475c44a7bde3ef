"""Lays the testimony and the candidates out as columns of measures, one row a case."""

from typing import Any

import numpy as np

from blackboard import Window, same
from knowledge_sources.notes.judge.clerk import SAME_NOTE
from knowledge_sources.notes.matching import same_notes
from knowledge_sources.units import Floats, Ints
from knowledge_sources.vocabulary import Candidate, Case, Testimony


def case_rows(cases: Window[Case], about: Window[Any]) -> Ints:
    """For each hypothesis, the row of the case with its start and pitch, or -1."""
    return same_notes((about.start, about.pitch), (cases.start, cases.pitch))


def gather_measures(
    cases: Window[Case], testimony: Window[Testimony], candidates: Window[Candidate]
) -> dict[str, Floats]:
    """Columns named `witness.measure`, with NaN where that witness did not testify."""
    rows = case_rows(cases, testimony)
    columns: dict[str, Floats] = {}
    for witness, names in sorted(set(zip(testimony.witness, testimony.measures, strict=True))):
        said = (testimony.witness == witness) & (testimony.measures == names) & (rows >= 0)
        if said.any():
            values = np.concatenate(testimony.values[said].tolist()).reshape(int(said.sum()), -1)
            ran = np.ones(len(values))
            for name, column in zip([*names.split(), "ran"], [*values.T, ran], strict=True):
                whole = columns.setdefault(f"{witness}.{name}", np.full(len(cases), np.nan))
                whole[rows[said]] = column

    found = cases.pairs(candidates, pitch=same())
    together = np.abs(found.left.start - found.right.start) < SAME_NOTE
    for witness in [name.removesuffix(".ran") for name in columns if name.endswith(".ran")]:
        proposed = columns[f"{witness}.proposed"] = columns[f"{witness}.ran"] * 0
        its = together & (found.right.witness == witness)
        proposed[found.left_rows[its]] += found.right.belief[its]
    return columns | {
        "register.low": np.maximum(45 - cases.pitch, 0) / 12,
        "register.high": np.maximum(cases.pitch - 76, 0) / 12,
    }
