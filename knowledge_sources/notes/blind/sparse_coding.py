"""A witness that learns note spectra from a recording, on the rule that few sound at once.

The maths is imported late, as every profile imports this module and only `full` runs it.
"""

from collections.abc import Iterator

from blackboard import Bulk, Claim, Claims, Decline, Tile, Window, knowledge_source
from knowledge_sources.notes.blind.measures import pitch_content, testify_to_rise
from knowledge_sources.notes.blind.naming import keys_among
from knowledge_sources.notes.blind.sample import (
    doubt_once_learned,
    enough_sound,
    sampled_frames,
    sampled_tiles,
)
from knowledge_sources.notes.plca.templates import heard
from knowledge_sources.notes.testimony import own_cases
from knowledge_sources.vocabulary import TILE, Case, SparseSpectra, Spectrum, Testimony, Tuning

_SPECTRA = 55


@knowledge_source
def sparse_coding(
    spectra: Window[Spectrum], tuning: Window[Tuning]
) -> Iterator[Claim[SparseSpectra]]:
    """Learns spectra from the recording, of which few sound at once."""
    from knowledge_sources.factorisation.sparse_coding import sparse_code

    tiles = sampled_tiles(spectra)
    code = sparse_code(sampled_frames(tiles, tuning.first()), _SPECTRA, iterations=25)
    content = pitch_content(code.spectra)
    keys = keys_among(content, code.amounts)
    yield Claim(SparseSpectra(keys, Bulk(code.spectra), Bulk(content), *code.prior), because=tiles)


sparse_coding.precondition(enough_sound)


@knowledge_source(tile=TILE)
def sparse_coding_testimony(
    learned: Window[SparseSpectra],
    cases: Window[Case],
    spectra: Window[Spectrum],
    tuning: Window[Tuning],
    tile: Tile,
) -> Iterator[Claims[Testimony]]:
    """Reports whether each case's pitch comes on among the fewest spectra that make the sound."""
    from knowledge_sources.factorisation.sparse_coding import Prior, encode

    own, spectrum, code = own_cases(cases, tile), spectra.first(), learned.first()
    seen, prior = heard(spectrum, tuning.first()), Prior(code.weight, code.knee)
    roll = code.content.array @ encode(seen, code.spectra.array, prior, iterations=15)
    yield testify_to_rise("sparse_coding", own, roll, spectrum, because=(spectrum, code))


@sparse_coding_testimony.precondition
def _ready(
    learned: Window[SparseSpectra], cases: Window[Case], spectra: Window[Spectrum], tile: Tile
) -> float | Decline:
    return doubt_once_learned(learned, cases, spectra, tile)
