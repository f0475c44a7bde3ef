"""A witness that takes each tile apart by minimum-volume NMF, knowing nothing of notes.

The maths is imported late, as every profile imports this module and only `full` runs it.
"""

from collections.abc import Iterator

from blackboard import Bulk, Claim, Claims, Decline, Tile, Window, knowledge_source
from knowledge_sources.notes.blind.measures import pitch_content, testify_to_rise
from knowledge_sources.notes.blind.naming import keys_among
from knowledge_sources.notes.plca.templates import heard
from knowledge_sources.notes.testimony import doubt, own_cases
from knowledge_sources.spectrum.spectra import loudness
from knowledge_sources.vocabulary import TILE, Case, ComponentRoll, Spectrum, Testimony, Tuning

_STRIDE = 3  # Frames closer than this are near copies.


@knowledge_source(tile=TILE)
def minimum_volume(
    spectra: Window[Spectrum], tuning: Window[Tuning], *, rank: int = 32, weight: float = 4.0
) -> Iterator[Claim[ComponentRoll]]:
    """Learns the spectra that a tile is made of by minimum-volume NMF, and when each sounds."""
    from knowledge_sources.factorisation.minimum_volume import EMPTY, minimum_volume_nmf
    from knowledge_sources.factorisation.nmf import nmf

    spectrum, tuned = spectra.first(), tuning.first()
    seen = heard(spectrum, tuned)
    learned = minimum_volume_nmf(seen[:, ::_STRIDE], rank, weight=weight, iterations=30)
    templates = learned.templates[:, learned.shares > EMPTY]
    activations = nmf(seen, templates=templates, free=False, iterations=10).activations
    content = pitch_content(templates)
    roll, keys = Bulk(content @ activations), keys_among(content, activations)
    found = ComponentRoll(spectrum.start, spectrum.end, templates.shape[1], keys, roll)
    yield Claim(found, because=(spectrum, tuned))


@minimum_volume.precondition
def _loudest_first(spectra: Window[Spectrum]) -> float | Decline:
    return 0.5 * loudness(spectra) if len(spectra) else Decline("it is silent here")


@knowledge_source(tile=TILE)
def minimum_volume_testimony(
    rolls: Window[ComponentRoll], cases: Window[Case], tile: Tile
) -> Iterator[Claims[Testimony]]:
    """Reports how each case's pitch rises in components learned from the recording."""
    own, found = own_cases(cases, tile), rolls.first()
    yield testify_to_rise("minimum_volume", own, found.roll.array, found, because=found)


@minimum_volume_testimony.precondition
def _learned(rolls: Window[ComponentRoll], cases: Window[Case], tile: Tile) -> float | Decline:
    return doubt(cases, tile) if len(rolls) else Decline("no components were learned here")
