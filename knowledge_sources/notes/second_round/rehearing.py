"""Doubtful notes are heard again, with the recording's own templates and the forecast's prior."""

from collections.abc import Iterator

import numpy as np

from blackboard import Claims, Decline, Tile, Window, knowledge_source
from knowledge_sources.factorisation.plca import Factors, improve
from knowledge_sources.notes.plca.notes import measure, relative_strength
from knowledge_sources.notes.plca.templates import BANDS, heard, noise_templates, unit
from knowledge_sources.notes.testimony import doubt, own_cases, testify
from knowledge_sources.units import LOWEST_KEY, Floats
from knowledge_sources.vocabulary import (
    TILE,
    Case,
    Forecast,
    OwnTemplates,
    Spectrum,
    Testimony,
    Tuning,
)


def rehear(seen: Floats, templates: Floats, expected: Floats, *, trust: float = 0.03) -> Floats:
    """Activations of (keys, bands) templates in a compressed (bands, frames) spectrogram.

    `expected` is (keys, frames). It is the mode of a Dirichlet prior on each frame's pitches,
    which counts for `trust` times as much as the frame itself.
    """
    noise, total = unit(noise_templates()[:, BANDS]), seen[BANDS].sum(axis=0)
    shaped = unit(templates[:, BANDS])[:, None, None, None]
    prior = (trust * total * expected / expected.sum(axis=0)).astype(np.float32)
    factors = Factors.plain(np.tile(total, (len(templates), 1)), len(noise))
    for _ in range(14):
        factors = improve(seen[BANDS], shaped, noise, factors, sparsity=1.05, prior=prior)
    # The prior steers how energy is shared out, but is not itself evidence of any.
    return improve(seen[BANDS], shaped, noise, factors).activation


@knowledge_source(tile=TILE)
def rehearing(
    cases: Window[Case],
    spectra: Window[Spectrum],
    templates: Window[OwnTemplates],
    forecasts: Window[Forecast],
    tuning: Window[Tuning],
    tile: Tile,
) -> Iterator[Claims[Testimony]]:
    """Reports how far each case's pitch rises under the recording's own templates."""
    own, spectrum, learned = own_cases(cases, tile), spectra.first(), templates.first()
    keys = np.unique(cases.pitch) - LOWEST_KEY
    seen = heard(spectrum, tuning.first())
    expected = np.full((len(keys), seen.shape[1]), 0.01)
    for forecast in forecasts:
        expected += forecast.curves.array[:, keys, : seen.shape[1]].sum(axis=0)
    strength = relative_strength(rehear(seen, learned.spectra.array[keys], expected))
    rows = keys.searchsorted(own.pitch - LOWEST_KEY)
    measures = measure(strength, rows, spectrum.frame(own.start), spectrum.frame(own.end))
    yield testify("rehearing", own, {"dip": measures["dip"]}, (spectrum, learned))


@rehearing.precondition
def _doubtful(
    cases: Window[Case], spectra: Window[Spectrum], templates: Window[OwnTemplates], tile: Tile
) -> float | Decline:
    belief = own_cases(cases, tile).belief
    if not len(templates) or not len(spectra):
        return Decline("no templates have been learned from this recording")
    if not ((belief > 0.15) & (belief < 0.85)).any():
        return Decline("no case here is in doubt")
    return doubt(cases, tile)
