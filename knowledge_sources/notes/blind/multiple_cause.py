"""A witness that learns the causes of a recording's spectra, and sees which come on.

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
from knowledge_sources.vocabulary import TILE, Case, CauseSpectra, Spectrum, Testimony, Tuning

_CAUSES = 40


@knowledge_source
def multiple_cause(
    spectra: Window[Spectrum], tuning: Window[Tuning]
) -> Iterator[Claim[CauseSpectra]]:
    """Learns the recurring sounds that, several at a time, add up to the recording."""
    from knowledge_sources.factorisation import multiple_cause as model

    tiles = sampled_tiles(spectra)
    causes = model.multiple_cause(sampled_frames(tiles, tuning.first()), _CAUSES, iterations=80)
    content = pitch_content(causes.patterns)
    keys = keys_among(content, causes.measurements)
    yield Claim(CauseSpectra(keys, Bulk(causes.patterns), Bulk(content)), because=tiles)


multiple_cause.precondition(enough_sound)


@knowledge_source(tile=TILE)
def multiple_cause_testimony(
    learned: Window[CauseSpectra],
    cases: Window[Case],
    spectra: Window[Spectrum],
    tuning: Window[Tuning],
    tile: Tile,
) -> Iterator[Claims[Testimony]]:
    """Reports whether a recurring sound with each case's pitch comes on as it starts."""
    from knowledge_sources.factorisation import multiple_cause as model

    own, spectrum, causes = own_cases(cases, tile), spectra.first(), learned.first()
    measured = model.measure(heard(spectrum, tuning.first()), causes.spectra.array, iterations=15)
    roll = causes.content.array @ measured
    yield testify_to_rise("multiple_cause", own, roll, spectrum, because=(spectrum, causes))


@multiple_cause_testimony.precondition
def _ready(
    learned: Window[CauseSpectra], cases: Window[Case], spectra: Window[Spectrum], tile: Tile
) -> float | Decline:
    return doubt_once_learned(learned, cases, spectra, tile)
