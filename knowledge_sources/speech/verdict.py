"""Decides whether speech and music are in each tile, and divides the tile between them."""

from collections.abc import Iterator

import numpy as np

from blackboard import Bulk, Claim, Window, knowledge_source, probability
from knowledge_sources.speech.network import as_mask
from knowledge_sources.speech.presence import CREDIBLE, SOUNDS, measures, weights
from knowledge_sources.units import Floats
from knowledge_sources.vocabulary import (
    TILE,
    Presence,
    Recording,
    SpeechFit,
    SpeechHint,
    SpeechMask,
    SpeechStem,
)

_CAUTION = 2  # How hard doubt that a sound is there at all counts against it in each cell.


def divided(odds: Floats, speech: float, music: float) -> Floats:
    """Speech's part of each cell, given the belief that each sound is there at all.

    Unless both are credible, the likelier has everything, and so comes through untouched.
    """
    if min(speech, music) < CREDIBLE:
        return np.full(odds.shape, speech > music, np.float32)
    return as_mask(odds + _CAUTION * np.log(speech / music))


@knowledge_source(tile=TILE, essential=True)
def speech_judge(
    hints: Window[SpeechHint], fits: Window[SpeechFit], trust: float = 0.15
) -> Iterator[Claim[Presence] | Claim[SpeechMask]]:
    """Weighs whether speech and music are there, and divides the sound between those that are."""
    hint, heard = hints.first(), [*hints, *fits]
    power, network = hint.power.array, hint.odds.array.astype(np.float32)
    models = fits.first().odds.array if len(fits) else None
    measured, beliefs = measures(power, network, models), []
    for sound, part in zip(SOUNDS, (hint.share, 1 - hint.share), strict=True):
        weighed = weights(sound).terms(measured[sound])
        terms = {name: round(float(term), 2) for name, term in weighed.items()}
        presence = Presence(hint.start, hint.end, sound, round(part, 3))
        yield Claim(presence, terms=terms, threshold=CREDIBLE, because=heard)
        beliefs.append(float(probability(np.nansum(list(terms.values())))))
    odds = network if models is None else (1 - trust) * network + trust * models
    mask = divided(odds, *beliefs).astype(np.float16)
    yield Claim(SpeechMask(hint.start, hint.end, Bulk(mask)), because=heard)


@knowledge_source(essential=True)
def speech_stems(
    recording: Window[Recording], presences: Window[Presence], hints: Window[SpeechHint]
) -> Iterator[Claim[SpeechStem]]:
    """Gathers the passages of speech into one stem, and those of music into another."""
    for sound in SOUNDS:
        own = presences.where(sound=sound)
        yield Claim(
            SpeechStem(sound, round(float((own.end - own.start).sum()), 2)),
            belief=float(own.belief.max(initial=0.0)),
            threshold=CREDIBLE,
            because=list(own or hints or recording),
        )
