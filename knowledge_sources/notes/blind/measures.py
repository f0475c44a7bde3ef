"""From spectra that were learned blindly, and their activations, to testimony about cases.

A learner knows nothing of pitch, so its spectra are given theirs afterwards.
"""

import numpy as np

from blackboard import Claims, Window
from blackboard.claims import CitedColumns
from knowledge_sources.factorisation.plca import Factors, improve
from knowledge_sources.notes.plca.notes import measure, relative_strength
from knowledge_sources.notes.plca.templates import (
    BANDS,
    general_templates,
    noise_templates,
    unit,
)
from knowledge_sources.notes.testimony import testify
from knowledge_sources.units import KEYS, LOWEST_KEY, Floats
from knowledge_sources.vocabulary import Case, Framed, Testimony


def pitch_content(spectra: Floats) -> Floats:
    """How much of each key is in each of the (bands, components) spectra: (keys, components).

    A spectrum of a chord is shared among its keys, and one of noise has little of any.
    """
    seen = np.asarray(spectra[BANDS], np.float32)
    total = seen.sum(axis=0)
    seen = seen / np.maximum(total, 1e-30)
    general = general_templates(BANDS)[:, None, None, None]
    noise = unit(noise_templates()[:, BANDS])
    factors = Factors.plain(np.ones((KEYS, seen.shape[1])), len(noise))
    for _ in range(30):
        factors = improve(seen, general, noise, factors, sparsity=1.05)
    return np.asarray(factors.activation * total)


def testify_to_rise(
    witness: str, cases: Window[Case], roll: Floats, tile: Framed, because: CitedColumns
) -> Claims[Testimony]:
    """How far each case's key rises at its start, in a (keys, frames) roll of all of `tile`."""
    first, stop = tile.frame(cases.start), tile.frame(cases.end)
    dip = measure(relative_strength(roll), cases.pitch - LOWEST_KEY, first, stop)["dip"]
    return testify(witness, cases, {"dip": dip}, because)
